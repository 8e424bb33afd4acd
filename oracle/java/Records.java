import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** The hash of one chunk or file: what it is taken for, and the order of the digest's steps. */
record Records(boolean twoRuns, BlockReport report) {
    private static final int JSON_LEVELS = 127;
    /** Even when strict, Gson lets TRUE, a raw tab in a string and an escaped ' through. */
    private static final Pattern JSON_TOKENS = Pattern.compile(
            "\uFEFF?(?:[-0-9\\[\\]{}:, \t\r\n]|true|false|\"(?:[^\"\\\\\\x00-\\x1F]|\\\\[\"\\\\/bfnrtu])*+\")*+");

    boolean leavesOut(Tag chunk) {
        return twoRuns && Trimming.isUnfinished(new Respelling(chunk, report).body());
    }

    String chunk(Tag root) {
        if (twoRuns) {
            Trimming.chunk(root);
        }
        new Respelling(root, report).chunk(twoRuns);
        return hash('N', Nbt.writeCanonical(root));
    }

    String file(String name, boolean alone, byte[] bytes) {
        boolean nbtName = name.matches("(.*/)?(?!\\._)[^/]*\\.(dat|nbt|schem|schematic|litematic)");
        Tag root = alone || nbtName ? wholeNbt(bytes) : null;
        if (root != null) {
            return nbtFile(root);
        }
        boolean jsonName = alone ? name.endsWith(".json") : name.matches("players/(stats|advancements)/[^/]*\\.json");
        root = jsonName ? wholeJson(bytes) : null;
        if (root == null) {
            return hash('B', bytes);
        }
        if (twoRuns) {
            Trimming.json(root);
        }
        return hash('J', Nbt.writeCanonical(root));
    }

    private String nbtFile(Tag root) {
        if (root.has("xPos") || root.get("Level").has("xPos") || root.has("Position") && root.has("Entities")) {
            return chunk(root);
        }
        if (twoRuns) {
            Trimming.file(root);
        }
        if (root.has("size") && root.has("blocks")) {
            new Respelling(root, report).template();
        }
        return hash('N', Nbt.writeCanonical(root));
    }

    private static String hash(char kind, byte[] bytes) {
        return Blake3.hex(ByteBuffer.allocate(1 + bytes.length).put((byte) kind).put(bytes).array());
    }

    private static Tag wholeNbt(byte[] file) {
        try {
            ByteArrayInputStream bytes = new ByteArrayInputStream(Compression.of(file).inflate(file));
            Tag root = Nbt.load(bytes, true);
            return bytes.available() == 0 ? root : null;
        } catch (Rejected notNbt) {
            return null;
        }
    }

    private static Tag wholeJson(byte[] file) {
        try {
            String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(file)).toString();
            if (!JSON_TOKENS.matcher(text).matches()) {
                return null;
            }
            JsonReader json = new JsonReader(new StringReader(text));
            Tag root = fromJson(json, 0);
            return root.is(Tag.Type.COMPOUND) && json.peek() == JsonToken.END_DOCUMENT ? root : null;
        } catch (IOException | NumberFormatException notJson) {
            return null;
        }
    }

    private static Tag fromJson(JsonReader json, int depth) throws IOException {
        if (depth == JSON_LEVELS && (json.peek() == JsonToken.BEGIN_OBJECT || json.peek() == JsonToken.BEGIN_ARRAY)) {
            throw new IOException("too many levels");
        }
        switch (json.peek()) {
            case BEGIN_OBJECT:
                Tag compound = Tag.newCompound();
                for (json.beginObject(); json.hasNext();) {
                    compound.put(storable(json.nextName()), fromJson(json, depth + 1));
                }
                json.endObject();
                return compound;
            case BEGIN_ARRAY:
                Tag list = Tag.newList();
                for (json.beginArray(); json.hasNext();) {
                    list.elements().add(fromJson(json, depth + 1));
                }
                json.endArray();
                return list;
            case STRING:
                return Tag.of(storable(json.nextString()));
            case NUMBER:
                String digits = json.nextString();
                if (digits.equals("-0")) {
                    throw new IOException("-0 is no integer");
                }
                return Tag.integer(Tag.Type.LONG, Long.parseLong(digits));
            case BOOLEAN:
                return Tag.integer(Tag.Type.BYTE, json.nextBoolean() ? 1 : 0);
            default:
                throw new IOException("null has no place in NBT");
        }
    }

    private static String storable(String text) throws IOException {
        if (!Nbt.isWholeText(text)) {
            throw new IOException("a string is too long or has a lone surrogate");
        }
        return text;
    }
}
