import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Random chunks, templates and other records, as SNBT, that lie on both sides of each rule of the digest. */
final class SampleRecords {
    /** Each version at which a rule changes, and the one before. */
    private static final int[] VERSIONS =
            {0, 1450, 1451, 2526, 2527, 2831, 2832, 2843, 2844, 5005, 5006, 5008, 5009, 5022, 5023, 5023, 5023, 5024};

    private final Random random;
    private int version;

    SampleRecords(long seed) {
        random = new Random(seed);
    }

    String chunk() {
        String stamp = newVersion();
        boolean old = version < Chunk.NO_LEVEL_COMPOUND != rarely();
        String body = fields("xPos:0", "zPos:0", some("LastUpdate:5L"), some("InhabitedTime:6L"), some("isLightOn:1b"),
                some("LightPopulated:1b"), some("Lights:[[1s]]"), some("starlight.light_version:9"),
                "Status:" + (oneIn(4) ? pick("empty", "'minecraft:noise'", "terrain", "spawn", "':light'", "3") : "full"),
                oneIn(6) ? "below_zero_retrogen:" + pick("{}", "1b") : "",
                (old != rarely() ? "Sections:" : "sections:") + list(5, this::section),
                (old != rarely() ? "TileEntities:" : "block_entities:") + list(5, this::blockEntity),
                pick("Entities:", "entities:") + list(4, this::entity),
                pick("block_ticks:", "TileTicks:") + list(4, this::tick),
                pick("fluid_ticks:", "LiquidTicks:") + list(4, this::tick), some("extra:" + value()));
        return old ? compound(stamp, "Level:{" + body + "}", some("Entities:" + list(3, this::entity)),
                some("block_ticks:" + list(3, this::tick)), some("LastUpdate:1L")) : compound(stamp, body);
    }

    String entityChunk() {
        return compound(newVersion(), "Position:[I;0,0]", "Entities:" + list(6, this::entity));
    }

    String poiChunk() {
        Supplier<String> section = () -> compound("Valid:1b", "Records:" + list(4, () -> compound("type:" + value())));
        return compound(newVersion(), "Sections:" + compound("0:" + section.get(), some("-1:" + section.get())));
    }

    String template() {
        String stamp = newVersion();
        int size = 1 + random.nextInt(5);
        Supplier<String> palette = () -> repeat(rarely() ? size + 1 : size, this::state);
        Supplier<String> block = () -> compound("state:" + (rarely() ? pick("0b", "-1", "9") : random.nextInt(size)),
                "pos:" + (rarely() ? pick("[I;0,0,0]", "[1,2]", "[1,2,a]") : repeat(3, this::number)), some("nbt:{a:1}"));
        boolean several = oneIn(3);
        return compound(stamp, rarely() ? "" : "size:[3,3,3]", "blocks:" + list(6, block),
                several || rarely() ? "palettes:" + repeat(random.nextInt(4), palette) : "",
                several ? "" : "palette:" + palette.get(),
                "entities:" + list(3, () -> compound("pos:" + number(), "nbt:" + entity())));
    }

    /** Has something of level.dat, of a player and of saved data. */
    String savedData() {
        return compound(entityFields(), some("Passengers:[{Age:1}]"), "Data:" + compound(
                "LastPlayed:1L,Time:2L,DayTime:3L,rainTime:4,thunderTime:5,clearWeatherTime:6",
                "WanderingTraderSpawnDelay:7,raining:1b", "Player:" + entity()), "data:" + compound(
                "Tick:1,tick:2,rain_time:3,thunder_time:4,clear_weather_time:5,spawn_delay:6,total_ticks:7L",
                "'a:b':{total_ticks:8L,partial_tick:0.5f,paused:0b}", "extra:" + value()));
    }

    private String newVersion() {
        version = VERSIONS[random.nextInt(VERSIONS.length)];
        return version == 0 ? some("DataVersion:'5023'") : "DataVersion:" + version + (oneIn(8) ? pick("s", "L", ".5d") : "");
    }

    private String section() {
        String blocks;
        if (version < Section.PALETTES) {
            blocks = oneIn(4) ? "" : fields("Blocks:" + bytes(Palettes.BLOCKS), "Data:" + bytes(Section.NIBBLE_BYTES),
                    some("Add:" + bytes(Section.NIBBLE_BYTES)));
        } else if (version < Section.CONTAINERS) {
            blocks = oneIn(4) ? "" : container("Palette", "BlockStates", true);
        } else {
            blocks = fields(oneIn(4) ? "" : "block_states:" + compound(container("palette", "data", true), rarely() ? "a:1" : ""),
                    some("biomes:" + compound(container("palette", "data", false))));
        }
        String y = oneIn(8) ? pick("", "Y:255", "Y:-0.5f", "Y:a", "Y:128s") : "Y:" + (random.nextInt(12) - 4) + "b";
        return compound(y, blocks, oneIn(3) ? pick("SkyLight:[B;1]", "BlockLight:[B;2]", "starlight.x:1", "a:1") : "");
    }

    private String container(String paletteKey, String dataKey, boolean blocks) {
        int size = oneIn(10) ? new int[] {16, 17, 33, 257}[random.nextInt(4)] : 1 + random.nextInt(3);
        Palettes layout = blocks ? Section.blockLayout(size, version) : Palettes.forSize(Palettes.BIOMES, size, false);
        int[] cells = random.ints(layout.cells(), 0, oneIn(3) ? 1 + random.nextInt(size) : size).toArray();
        StringJoiner data = new StringJoiner(",", dataKey + ":[L;", "]");
        for (long word : layout.pack(cells).items()) {
            data.add(Long.toString(word));
        }
        // A fault in one entry of hundreds would leave no large palette valid.
        Supplier<String> entry = size > 3 ? () -> plainEntry(blocks) : blocks ? this::state : this::name;
        return fields(paletteKey + ":" + repeat(rarely() ? size - 1 : size, entry),
                rarely() ? pick("", dataKey + ":[L;1]", dataKey + ":a") : layout.bits() == 0 ? "" : data.toString());
    }

    private String plainEntry(boolean blocks) {
        String name = "'mod:n" + random.nextInt(2000) + "'";
        return !blocks ? name : (version < Section.ID_AND_PROPERTIES ? "{Name:" : "{id:") + name + "}";
    }

    private String state() {
        if (version >= Section.STRING_ENTRIES ? oneIn(3) : rarely()) {
            return name();
        }
        boolean old = version < Section.ID_AND_PROPERTIES != rarely();
        String properties = pick("{}", "{axis:y}", "{axis:x}", "{axis:1}", "{facing:east,mod:a}", "7");
        return compound((old ? "Name:" : "id:") + name(), some((old ? "Properties:" : "properties:") + properties),
                rarely() ? "a:1" : "");
    }

    private String name() {
        return rarely() ? pick("1", "'\\uD800'", "''", "'a:b:c'", "'\\x00'")
                : pick("air", "'minecraft:air'", "':air'", "oak_log", "'minecraft:oak_log'", "oak_stairs", "'mod:ore'");
    }

    private String entity() {
        return compound(entityFields(), oneIn(4) ? "Passengers:" + list(2, this::entity) : "");
    }

    private String entityFields() {
        return fields("id:" + pick("pig", "cow"), some("Motion:[" + number() + "]"), some("Age:" + number()),
                some("UUID:[I;1,2,3," + random.nextInt(3) + "]"), some("value:" + value()),
                some("FallDistance:1f,fall_distance:1d,OnGround:1b,Spigot.ticksLived:2,UUIDMost:3L,UUIDLeast:4L"),
                some("WorldUUIDMost:1L,WorldUUIDLeast:2L,Attributes:[{Modifiers:[{UUID:1,UUIDMost:2L,Name:a}]}]"),
                some("attributes:[{modifiers:[{uuid:1,id:a}]}]"));
    }

    private String blockEntity() {
        return compound("x:" + number(), rarely() ? "" : "y:" + number(), "z:" + number(), "value:" + value());
    }

    private String tick() {
        return compound("i:" + pick("water", "lava"), "t:" + number(), "x:" + number());
    }

    private String number() {
        return oneIn(5) ? pick("-0.5d", "1b", "4294967297L", "1e30f", "float(NaN)") : Integer.toString(random.nextInt(3) - 1);
    }

    private String value() {
        return pick("1", "-1b", "-0.0f", "-0.0d", "double(NaN)", "[]", "[1,a,{}]", "[{'':1}]", "[[],[1]]", "[B;]", "'a\\x00'",
                "'\\uDC00'", "{'\\uFFFF':1,'\\U0001F600':2,'\\x00':3,'\\x01':4,'':5,b:6,aa:7}");
    }

    private String bytes(int length) {
        return "[B;" + "0,".repeat(length - (rarely() ? 2 : 1)) + pick("0", "0", "1") + "]";
    }

    private String list(int most, Supplier<String> element) {
        return repeat(random.nextInt(most + 1), () -> rarely() ? pick("1", "{}", "{'':{}}") : element.get());
    }

    private static String repeat(int count, Supplier<String> element) {
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (int i = 0; i < count; i++) {
            list.add(element.get());
        }
        return list.toString();
    }

    private static String compound(String... fields) {
        return "{" + fields(fields) + "}";
    }

    private static String fields(String... fields) {
        StringJoiner present = new StringJoiner(",");
        for (String field : fields) {
            if (!field.isEmpty()) {
                present.add(field);
            }
        }
        return present.toString();
    }

    private String some(String field) {
        return oneIn(2) ? field : "";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private boolean rarely() {
        return oneIn(25);
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }
}
