import com.google.gson.JsonObject;

/** The two ways in which the game reads one kind of number as another. Java's casts saturate and narrow. */
final class Numbers {
    private Numbers() {}

    static JsonObject coerce(JsonObject request) {
        return Json.object("results", Json.each(request, "values", node -> readings(Tree.single(node))));
    }

    private static JsonObject readings(Tag tag) {
        if (!tag.isNumber()) {
            return null;
        }
        int whole = accessorInt(tag);
        Number number = tag.number();
        return Json.object(
                "accessor", Json.object(
                        "byte", (byte) whole, "short", (short) whole, "int", whole, "long", accessorLong(tag),
                        "float", number.floatValue(), "double", number.doubleValue(), "boolean", (byte) whole != 0),
                "codec", Json.object("int", codecInt(tag), "long", number.longValue()));
    }

    /** A field that is missing or is no number reads as 0. */
    static int accessorInt(Tag tag) {
        if (tag.is(Tag.Type.FLOAT) || tag.is(Tag.Type.DOUBLE)) {
            return (int) Math.floor(tag.number().doubleValue());
        }
        return tag.isNumber() ? tag.number().intValue() : 0;
    }

    /** Only a double is rounded down here; a float is truncated. */
    private static long accessorLong(Tag tag) {
        return tag.is(Tag.Type.DOUBLE) ? (long) Math.floor(tag.number().doubleValue()) : tag.number().longValue();
    }

    static int codecInt(Tag tag) {
        return tag.number().intValue();
    }
}
