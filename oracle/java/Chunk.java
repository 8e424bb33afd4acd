import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A chunk's NBT, of any data version, and where its sections and biomes are found. */
final class Chunk {
    static final int NO_LEVEL_COMPOUND = 2844;

    private final Tag root;
    private final int version;
    private final Tag level;
    private final Map<Integer, Section> sections = new TreeMap<>();

    private Chunk(JsonObject request) {
        root = Nbt.load(Json.bytes(request, "bytes"), true);
        version = Numbers.accessorInt(root.get("DataVersion"));
        level = version < NO_LEVEL_COMPOUND ? root.get("Level") : root;
        for (Tag tag : level.get(version < NO_LEVEL_COMPOUND ? "Sections" : "sections").elements()) {
            Section section = new Section(tag, version);
            if (section.hasBlocks() || section.hasBiomes()) {
                sections.put((int) (byte) Numbers.accessorInt(tag.get("Y")), section);
            }
        }
    }

    static JsonObject roundtrip(JsonObject request) {
        return new Chunk(request).save();
    }

    static JsonObject cells(JsonObject request) {
        Chunk chunk = new Chunk(request);
        JsonArray sections = new JsonArray();
        chunk.sections.forEach((y, section) -> {
            JsonObject entry = Json.object("y", y);
            if (section.hasBlocks()) {
                entry.add("blocks", container(section.blocks()));
            }
            if (section.hasBiomes()) {
                entry.add("biomes", container(section.biomes()));
            }
            sections.add(entry);
        });
        JsonObject answer = Json.object("sections", sections);
        List<String> biomes = chunk.numericBiomes();
        if (!biomes.isEmpty()) {
            answer.add("biomes", container(biomes));
        }
        return answer;
    }

    static JsonObject setBlock(JsonObject request) {
        Chunk chunk = new Chunk(request);
        Pos.Column column = new Pos.Column(
                Numbers.accessorInt(chunk.level.get("xPos")), Numbers.accessorInt(chunk.level.get("zPos")));
        for (JsonObject edit : Json.objects(request, "edits")) {
            Pos pos = Pos.of(edit, "pos");
            Section section = chunk.sections.get(pos.y() >> 4);
            if (!pos.chunk().equals(column) || section == null || !section.hasBlocks()) {
                throw new Rejected("the chunk stores no block at " + pos.toJson());
            }
            section.set(256 * (pos.y() & 15) + 16 * (pos.z() & 15) + (pos.x() & 15), Json.string(edit, "state"));
        }
        return chunk.save();
    }

    private JsonObject save() {
        return Json.object("bytes", Nbt.write(root, true));
    }

    private List<String> numericBiomes() {
        Tag stored = level.get("Biomes");
        List<String> ids = new ArrayList<>();
        if (version < Section.CONTAINERS && (stored.is(Tag.Type.BYTE_ARRAY) || stored.is(Tag.Type.INT_ARRAY))) {
            for (long id : stored.items()) {
                ids.add(Long.toString(stored.is(Tag.Type.BYTE_ARRAY) ? id & 255 : id));
            }
        }
        return ids;
    }

    private static JsonObject container(List<String> values) {
        Palettes.Indexed<String> indexed = Palettes.Indexed.of(values);
        return Json.object(
                "palette", indexed.palette().stream().map(Json::ofText).toList(),
                "cells", Json.ofCells(indexed.indexes()));
    }
}
