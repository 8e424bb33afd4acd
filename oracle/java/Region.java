import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A region file and its external chunks, held in memory and changed in the game's order. */
final class Region {
    private static final int SECTOR = 4096;
    static final int SLOTS = 1024;
    private static final int HEADER_SECTORS = 2;
    private static final int RECORD_HEADER = 5;
    private static final int EXTERNAL = 128;
    private static final int EXTERNAL_SECTORS = 256;

    private final int regionX;
    private final int regionZ;
    private final Map<String, byte[]> files = new TreeMap<>();
    private ByteBuffer file;

    private record Stored(Compression codec, byte[] data) {}

    /** Takes the region's own file and any external chunks, by name. */
    Region(int x, int z, Map<String, byte[]> given) {
        regionX = x;
        regionZ = z;
        files.putAll(given);
        file = ByteBuffer.wrap(files.getOrDefault(name(), new byte[0]));
        growTo(HEADER_SECTORS);
    }

    private Region(JsonObject request, boolean withFiles) {
        this(Json.integer(request, "x"), Json.integer(request, "z"), withFiles ? files(request) : Map.of());
    }

    static Region open(Path path, int x, int z) throws IOException {
        Map<String, byte[]> files = new TreeMap<>(Map.of("r." + x + "." + z + ".mca", Files.readAllBytes(path)));
        try (Stream<Path> beside = Files.list(path.toAbsolutePath().getParent())) {
            for (Path external : beside.filter(file -> file.toString().endsWith(".mcc")).toList()) {
                files.put(external.getFileName().toString(), Files.readAllBytes(external));
            }
        }
        return new Region(x, z, files);
    }

    private static Map<String, byte[]> files(JsonObject request) {
        Map<String, byte[]> files = new TreeMap<>();
        if (Json.has(request, "files")) {
            request.getAsJsonObject("files").asMap().forEach((name, bytes) -> files.put(name, Json.bytes(bytes)));
        }
        return files;
    }

    static JsonObject read(JsonObject request) {
        Region region = new Region(request, true);
        BitSet shared = region.sectors(true);
        JsonArray chunks = new JsonArray();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (region.location(slot) != 0) {
                chunks.add(region.describe(slot, shared));
            }
        }
        return Json.object("chunks", chunks);
    }

    static JsonObject write(JsonObject request) {
        Region region = new Region(request, true);
        for (int slot = 0; slot < SLOTS; slot++) {
            // Left in place, a location past the end would come to point at another chunk's new sectors.
            if (!region.hasSectors(slot)) {
                region.file.putInt(4 * slot, 0);
            }
        }
        for (JsonObject step : Json.objects(request, "steps")) {
            int slot = region.slot(Json.integer(step, "x"), Json.integer(step, "z"));
            if (Json.either(step, "do", "put", "remove")) {
                region.put(slot, Compression.named(step), Json.bytes(step, "bytes"), Json.integer(step, "timestamp"));
            } else {
                region.setHeader(slot, 0, 0);
                region.files.remove(region.externalName(slot));
            }
        }
        return region.close();
    }

    static JsonObject copy(JsonObject request) {
        Region source = new Region(request, true);
        Region copy = new Region(request, false);
        for (int slot = 0; slot < SLOTS; slot++) {
            if (source.location(slot) != 0) {
                Stored stored = source.stored(slot);
                byte[] bytes = stored.codec.inflate(stored.data);
                if (Json.has(request, "codec")) {
                    Compression codec = Compression.named(request);
                    stored = new Stored(codec, codec.deflate(bytes));
                }
                copy.put(slot, stored, source.timestamp(slot));
            }
        }
        return copy.close();
    }

    /** A slot's inflated payload; null if the slot is empty. */
    byte[] chunk(int slot) {
        if (location(slot) == 0) {
            return null;
        }
        Stored stored = stored(slot);
        return stored.codec.inflate(stored.data);
    }

    /** Asked only of a slot that could be read. */
    boolean isExternal(int slot) {
        return (file.get(firstSector(slot) * SECTOR + 4) & EXTERNAL) != 0;
    }

    void put(int slot, Compression codec, byte[] bytes, int timestamp) {
        put(slot, new Stored(codec, codec.deflate(bytes)), timestamp);
    }

    private String name() {
        return "r." + regionX + "." + regionZ + ".mca";
    }

    String externalName(int slot) {
        return "c." + chunkX(slot) + "." + chunkZ(slot) + ".mcc";
    }

    int chunkX(int slot) {
        return regionX * 32 + slot % 32;
    }

    int chunkZ(int slot) {
        return regionZ * 32 + slot / 32;
    }

    private int slot(int x, int z) {
        if (x >> 5 != regionX || z >> 5 != regionZ) {
            throw new Rejected("chunk (" + x + ", " + z + ") is not in " + name());
        }
        return (x & 31) + 32 * (z & 31);
    }

    private int location(int slot) {
        return file.getInt(4 * slot);
    }

    private int firstSector(int slot) {
        return location(slot) >>> 8;
    }

    private int endSector(int slot) {
        return firstSector(slot) + (location(slot) & 255);
    }

    private int timestamp(int slot) {
        return file.getInt(SECTOR + 4 * slot);
    }

    private void setHeader(int slot, int location, int timestamp) {
        file.putInt(4 * slot, location).putInt(SECTOR + 4 * slot, timestamp);
    }

    /** The test that the game makes of each slot when it opens the file. */
    private boolean hasSectors(int slot) {
        int first = firstSector(slot);
        return first >= HEADER_SECTORS && endSector(slot) > first && (long) first * SECTOR <= file.capacity();
    }

    /** The sectors that chunks claim, or only those claimed more than once. */
    private BitSet sectors(boolean onlyShared) {
        BitSet used = new BitSet();
        BitSet shared = new BitSet();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (hasSectors(slot)) {
                for (int sector = firstSector(slot); sector < endSector(slot); sector++) {
                    shared.set(sector, used.get(sector));
                    used.set(sector);
                }
            }
        }
        return onlyShared ? shared : used;
    }

    private JsonObject describe(int slot, BitSet shared) {
        JsonObject chunk = Json.object("x", chunkX(slot), "z", chunkZ(slot));
        try {
            chunk.add("bytes", Json.of(chunk(slot)));
            chunk.addProperty("timestamp", timestamp(slot));
        } catch (Rejected damage) {
            chunk.addProperty("damaged", damage.getMessage());
        }
        if (hasSectors(slot) && !shared.get(firstSector(slot), endSector(slot)).isEmpty()) {
            chunk.addProperty("overlaps", true);
        }
        return chunk;
    }

    private Stored stored(int slot) {
        if (!hasSectors(slot)) {
            throw new Rejected("the location is outside the file's chunk sectors");
        }
        int start = firstSector(slot) * SECTOR;
        int available = Math.min(endSector(slot) * SECTOR, file.capacity()) - start;
        if (available < RECORD_HEADER) {
            throw new Rejected("the record's header is cut short");
        }
        int length = file.getInt(start);
        int id = file.get(start + 4) & 255;
        if (length == 0) {
            throw new Rejected("the length is 0");
        }
        if (id >= EXTERNAL) {
            byte[] data = files.get(externalName(slot));
            if (data == null) {
                throw new Rejected(externalName(slot) + " is missing");
            }
            return new Stored(Compression.withId(id - EXTERNAL), data);
        }
        if (length < 0 || length > available - 4) {
            throw new Rejected("the length " + length + " does not fit in " + available + " bytes");
        }
        byte[] data = Arrays.copyOfRange(file.array(), start + RECORD_HEADER, start + 4 + length);
        return new Stored(Compression.withId(id), data);
    }

    private void put(int slot, Stored stored, int timestamp) {
        boolean external = sectorsFor(RECORD_HEADER + stored.data.length) >= EXTERNAL_SECTORS;
        byte[] inline = external ? new byte[0] : stored.data;
        int count = sectorsFor(RECORD_HEADER + inline.length);
        // The chunk's old sectors still count as used, so a rewrite never lands on them.
        BitSet used = sectors(false);
        int first = used.nextClearBit(HEADER_SECTORS);
        while (!used.get(first, first + count).isEmpty()) {
            first = used.nextClearBit(first + 1);
        }
        growTo(first + count);
        file.position(first * SECTOR);
        file.putInt(inline.length + 1).put((byte) (stored.codec.id() + (external ? EXTERNAL : 0))).put(inline);
        setHeader(slot, first << 8 | count, timestamp);
        if (external) {
            files.put(externalName(slot), stored.data);
        } else {
            files.remove(externalName(slot));
        }
    }

    private static int sectorsFor(int bytes) {
        return (bytes + SECTOR - 1) / SECTOR;
    }

    private void growTo(int sectors) {
        if (file.capacity() < sectors * SECTOR) {
            file = ByteBuffer.wrap(Arrays.copyOf(file.array(), sectors * SECTOR));
        }
    }

    Map<String, byte[]> saved() {
        growTo(sectorsFor(file.capacity()));
        files.put(name(), file.array());
        return files;
    }

    private JsonObject close() {
        JsonObject byName = new JsonObject();
        saved().forEach((name, bytes) -> byName.add(name, Json.of(bytes)));
        return Json.object("files", byName);
    }
}
