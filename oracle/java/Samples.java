import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Writes made-up worlds and files that reach the rules of the digest which real worlds do not. */
final class Samples {
    private static final String OLD_FILES = """
            level.dat level.dat_old session.lock icon.png resources.zip ._level.dat data/raids.dat data/chunks.dat
            data/world_border.dat data/idcounts.dat data/map_12.dat data/map_x.dat data/command_storage_mod.dat
            data/scoreboard.dat data/notes.txt data/mod/deep.dat DIM-1/data/raids.dat DIM-1/data/chunks.dat
            DIM-1/data/map_1.dat DIM-1/data/mod/deep.dat DIM1/data/raids_end.dat DIM1/forcedchunks.dat
            DIM7/data/raids.dat dimensions/mod/caves/data/chunks.dat dimensions/mod/caves/data/other.dat
            dimensions/mod/deep/er/data/raids.dat region/r.0.0.mca.bak region/c.9.9.mcc poi/.DS_Store
            playerdata/a.dat playerdata/a.dat_old stats/a.json advancements/a.json datapacks/p/pack.json
            generated/mod/structures/a/b.nbt schematics/a.schem schematics/a.schematic schematics/a.litematic
            data/minecraft/scoreboard.dat DIM1/data/raids.dat data/._a.dat data/map_-1.dat data/map_2147483648.dat
            data/command_storage_.dat region/r.01.0.mca region/r.67108864.0.mca names/\uFB01.txt names/\uD83D\uDE00.txt""";
    private static final String NEW_FILES = """
            level.dat session.lock data/chunks.dat data/minecraft/weather.dat playerdata/a.dat stats/a.json
            players/data/a.dat players/stats/a.json players/advancements/a.json
            dimensions/minecraft/the_end/data/minecraft/raids.dat""";
    /** With ' for ". The first is usual; each of the others is at the edge of what counts as JSON. */
    private static final String[] JSON = {"""
            {'stats':{'minecraft:custom':{'minecraft:play_time':1,'minecraft:time_since_rest':2,'minecraft:jump':3,
             'minecraft:play_one_minute':4}},'stat.playOneMinute':5,'stat.timeSinceDeath':6,
             'a:b':{'criteria':{'c':'2020-01-01','d':1},'done':true}}""",
        "{'a':[1,'b',[],{'':2},false],'b':1,'b':2,'\\u0000':'\\uD83D\\uDE00'}",
        "{'a':9223372036854775807,'b':-9223372036854775808}", "{'a':9223372036854775808}",
        "{'a':1.0}", "{'a':1e2}", "{'a':null}", "[1]", "{} {}", "{'a':1,}", "{'a':TRUE}", "{'a':'\t'}",
        "{'a':-0}", "{'a':'\\uD800'}", "{'a':'" + "x".repeat(65536) + "'}", nested(127), nested(128), "\uFEFF{}", "{}\r\n", ""};
    /** As stored, where the writer would have tidied them: equal keys, a NaN's payload, overlong text, a typed empty list. */
    private static final String UNTIDY = "0a000178 0100016101 0100016102 050001627fc00001 080001630004c1810000 "
            + "090001640300000000 090001650a00000001 0100000700 00";

    private final SampleRecords records;
    private final Random random;

    private Samples(long seed) {
        records = new SampleRecords(seed);
        random = new Random(seed);
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2 || !arguments[1].matches("-?[0-9]{1,18}") || Files.exists(Path.of(arguments[0]))) {
            System.err.println("usage: run samples NEW_FOLDER SEED");
            System.exit(2);
        }
        new Samples(Long.parseLong(arguments[1])).writeAll(Path.of(arguments[0]));
    }

    /** Each entry of the folder is one path to digest. */
    private void writeAll(Path out) throws IOException {
        world(out.resolve("before-26.1"), OLD_FILES,
                "", "DIM-1", "DIM1", "DIM7", "dimensions/mod/caves", "dimensions/mod/deep/er");
        world(out.resolve("from-26.1"), NEW_FILES, "dimensions/minecraft/overworld", "dimensions/mod/caves");
        world(out.resolve("server/main"), "level.dat data/raids.dat", "");
        world(out.resolve("server/main_nether"), "level.dat uid.dat DIM-1/data/raids.dat", "DIM-1");
        world(out.resolve("server/main_the_end"), "level.dat DIM1/data/raids_end.dat", "DIM1");
        write(out.resolve("server/server.properties"), "level-name=main\n".getBytes(StandardCharsets.UTF_8));
        region(out.resolve("mobs"), 3, 3, 5, records::entityChunk);
        region(out.resolve("regions"), 0, 0, 600, records::chunk);
        region(out.resolve("regions/entities"), -1, 2, 100, records::entityChunk);
        region(out.resolve("regions/poi"), 10, -1, 50, records::poiChunk);
        region(out, -1, -1, 20, records::chunk);
        for (int i = 0; i < 200; i++) {
            write(out.resolve("files/template-" + i + ".nbt"), packed(records.template()));
        }
        for (int i = 0; i < 20; i++) {
            write(out.resolve("files/chunk-" + i + ".nbt"), packed(i % 4 == 0 ? records.entityChunk() : records.chunk()));
            write(out.resolve("files/saved-" + i + ".dat"), packed(records.savedData()));
        }
        byte[] untidy = HexFormat.of().parseHex(UNTIDY.replace(" ", ""));
        write(out.resolve("files/untidy.nbt"), untidy);
        write(out.resolve("files/trailing.nbt"), Arrays.copyOf(untidy, untidy.length + 1));
        write(out.resolve("files/cut.nbt"), Arrays.copyOf(Compression.GZIP.deflate(untidy), 20));
        write(out.resolve("files/empty.dat"), new byte[0]);
        for (int i = 0; i < JSON.length; i++) {
            write(out.resolve("from-26.1/players/stats/" + i + ".json"), json(i));
        }
        write(out.resolve("alone.json"), json(0));
        write(out.resolve("alone.bin"), packed(records.template()));
        write(out.resolve("alone.txt"), json(0));
    }

    private void world(Path world, String files, String... homes) throws IOException {
        for (String home : homes) {
            region(world.resolve(home).resolve("region"), -1, 0, 6, records::chunk);
            region(world.resolve(home).resolve("entities"), 0, -1, 3, records::entityChunk);
            region(world.resolve(home).resolve("poi"), 0, 0, 3, records::poiChunk);
            write(world.resolve(home).resolve("region/r.5.5.mca"), new byte[0]);
        }
        // Over a mebibyte when not compressed, so it goes in a file of its own.
        Region external = new Region(2, 2, Map.of());
        Tag large = Tag.newCompound().put("large", new Tag(Tag.Type.BYTE_ARRAY, new byte[1 << 20]));
        external.put(33, Compression.NONE, Nbt.write(large, true), 1);
        save(world.resolve(homes[0]).resolve("region"), external);
        for (String file : files.split("\\s+")) {
            write(world.resolve(file), file.endsWith(".json") ? json(0) : packed(records.savedData()));
        }
    }

    private void region(Path folder, int x, int z, int chunks, Supplier<String> chunk) throws IOException {
        Region region = new Region(x, z, Map.of());
        for (int i = 0; i < chunks; i++) {
            region.put(i * 37 % Region.SLOTS, codec(), nbt(chunk.get()), i);
        }
        save(folder, region);
    }

    private static void save(Path folder, Region region) throws IOException {
        for (Map.Entry<String, byte[]> file : region.saved().entrySet()) {
            write(folder.resolve(file.getKey()), file.getValue());
        }
    }

    private Compression codec() {
        return Compression.values()[random.nextInt(Compression.values().length)];
    }

    private byte[] packed(String snbt) {
        return codec().deflate(nbt(snbt));
    }

    private static byte[] nbt(String snbt) {
        return Nbt.write(SnbtParser.parse(snbt), true);
    }

    private static String nested(int levels) {
        return "{'a':".repeat(levels) + 1 + "}".repeat(levels);
    }

    private static byte[] json(int index) {
        return JSON[index].replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    private static void write(Path path, byte[] bytes) throws IOException {
        Files.createDirectories(path.getParent());
        Files.write(path, bytes);
    }
}
