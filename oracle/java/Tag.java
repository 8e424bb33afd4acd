import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A loaded NBT value: a boxed number, a string, an array's big-endian bytes, a list or a map. */
record Tag(Type type, Object value) {
    /** In the order of their ids. */
    enum Type {
        END(0), BYTE(0), SHORT(0), INT(0), LONG(0), FLOAT(0), DOUBLE(0), BYTE_ARRAY(1),
        STRING(0), LIST(0), COMPOUND(0), INT_ARRAY(4), LONG_ARRAY(8);

        /** The size of an array's items; 0 for other types. */
        final int itemBytes;

        Type(int itemBytes) {
            this.itemBytes = itemBytes;
        }
    }

    /** What a lookup that finds nothing gives, and the "no tag" of a nameless root. */
    static final Tag NONE = new Tag(Type.END, null);

    static Tag of(int number) {
        return new Tag(Type.INT, number);
    }

    static Tag of(String text) {
        return new Tag(Type.STRING, text);
    }

    static Tag newList() {
        return new Tag(Type.LIST, new ArrayList<Tag>());
    }

    static Tag newCompound() {
        return new Tag(Type.COMPOUND, new LinkedHashMap<String, Tag>());
    }

    /** The integer tag of that type that holds the number's low bits. */
    static Tag integer(Type type, long number) {
        return switch (type) {
            case BYTE -> new Tag(type, (byte) number);
            case SHORT -> new Tag(type, (short) number);
            case INT -> new Tag(type, (int) number);
            default -> new Tag(type, number);
        };
    }

    boolean is(Type wanted) {
        return type == wanted;
    }

    boolean isNumber() {
        return value instanceof Number;
    }

    Number number() {
        return (Number) value;
    }

    String text() {
        return (String) value;
    }

    byte[] bytes() {
        return (byte[]) value;
    }

    /** The signed items of an array of any width. */
    long[] items() {
        ByteBuffer bytes = ByteBuffer.wrap(bytes());
        long[] items = new long[bytes.remaining() / type.itemBytes];
        for (int i = 0; i < items.length; i++) {
            items[i] = switch (type) {
                case BYTE_ARRAY -> bytes.get();
                case INT_ARRAY -> bytes.getInt();
                default -> bytes.getLong();
            };
        }
        return items;
    }

    static Tag array(Type type, long[] items) {
        ByteBuffer bytes = ByteBuffer.allocate(items.length * type.itemBytes);
        for (long item : items) {
            switch (type) {
                case BYTE_ARRAY -> bytes.put((byte) item);
                case INT_ARRAY -> bytes.putInt((int) item);
                default -> bytes.putLong(item);
            }
        }
        return new Tag(type, bytes.array());
    }

    /** A list's elements; any other tag has none. */
    @SuppressWarnings("unchecked")
    List<Tag> elements() {
        return is(Type.LIST) ? (List<Tag>) value : List.of();
    }

    /** A compound's entries; any other tag has none. */
    @SuppressWarnings("unchecked")
    Map<String, Tag> entries() {
        return is(Type.COMPOUND) ? (Map<String, Tag>) value : Map.of();
    }

    boolean has(String key) {
        return entries().containsKey(key);
    }

    Tag get(String key) {
        return entries().getOrDefault(key, NONE);
    }

    Tag put(String key, Tag child) {
        entries().put(key, child);
        return this;
    }
}
