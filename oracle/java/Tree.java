import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Locale;

/** The protocol's flat trees: [key, type, value] nodes in pre-order. */
final class Tree {
    private Tree() {}

    /** Gives JSON text: two million nodes held as JSON objects would fill a gigabyte. */
    static String decode(JsonObject request) {
        StringBuilder nodes = new StringBuilder();
        flatten(null, Nbt.load(Json.bytes(request, "bytes"), Nbt.isNamed(request)), nodes);
        return "{\"tree\":[" + nodes + "]}";
    }

    static JsonObject encode(JsonObject request) {
        Iterator<JsonElement> nodes = request.getAsJsonArray("tree").iterator();
        Tag root = nodes.hasNext() ? build(nodes.next(), nodes, 1) : Tag.NONE;
        if (nodes.hasNext()) {
            throw new IllegalArgumentException("the tree has nodes after its root");
        }
        return Json.object("bytes", Nbt.write(root, Nbt.isNamed(request)));
    }

    private static void flatten(String key, Tag tag, StringBuilder nodes) {
        if (tag.is(Tag.Type.END)) {
            return;
        }
        Object value = switch (tag.type()) {
            case STRING -> Json.ofText(tag.text());
            case LIST -> tag.elements().size();
            case COMPOUND -> tag.entries().size();
            default -> tag.value();
        };
        String type = tag.type().name().toLowerCase(Locale.ROOT);
        nodes.append(nodes.isEmpty() ? "" : ",").append(Json.array(key == null ? null : Json.ofText(key), type, value));
        tag.elements().forEach(element -> flatten(null, element, nodes));
        tag.entries().forEach((name, child) -> flatten(name, child, nodes));
    }

    /** One node's tag; a list or compound comes back empty. */
    static Tag single(JsonElement node) {
        Tag.Type type = Tag.Type.valueOf(node.getAsJsonArray().get(1).getAsString().toUpperCase(Locale.ROOT));
        JsonElement value = node.getAsJsonArray().get(2);
        return switch (type) {
            case END -> throw new IllegalArgumentException("a node has the type end");
            case BYTE, SHORT, INT, LONG -> Tag.integer(type, value.getAsLong());
            case FLOAT -> new Tag(type, Float.intBitsToFloat(HexFormat.fromHexDigits(value.getAsString())));
            case DOUBLE -> new Tag(type, Double.longBitsToDouble(HexFormat.fromHexDigitsToLong(value.getAsString())));
            case STRING -> Tag.of(Json.text(value));
            case BYTE_ARRAY, INT_ARRAY, LONG_ARRAY -> new Tag(type, Json.bytes(value));
            case LIST -> Tag.newList();
            case COMPOUND -> Tag.newCompound();
        };
    }

    private static Tag build(JsonElement node, Iterator<JsonElement> rest, int depth) {
        Tag tag = single(node);
        if (tag.is(Tag.Type.LIST) || tag.is(Tag.Type.COMPOUND)) {
            Nbt.checkDepth(depth);
            for (int left = node.getAsJsonArray().get(2).getAsInt(); left > 0; left--) {
                JsonElement childNode = rest.next();
                Tag child = build(childNode, rest, depth + 1);
                if (tag.is(Tag.Type.LIST)) {
                    tag.elements().add(child);
                } else {
                    tag.put(Json.text(childNode.getAsJsonArray().get(0)), child);
                }
            }
        }
        return tag;
    }
}
