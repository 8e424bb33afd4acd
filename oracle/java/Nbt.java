import com.google.gson.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Binary NBT. Numbers and strings go through the JDK's data streams, as they do in the game. */
final class Nbt {
    static final int MAX_DEPTH = 512;

    private static final Tag.Type[] TYPES = Tag.Type.values();

    private Nbt() {}

    static JsonObject roundtrip(JsonObject request) {
        boolean named = isNamed(request);
        return Json.object("bytes", write(load(Json.bytes(request, "bytes"), named), named));
    }

    static boolean isNamed(JsonObject request) {
        return Json.either(request, "root", "named", "nameless");
    }

    static Tag load(byte[] bytes, boolean named) {
        return load(new ByteArrayInputStream(bytes), named);
    }

    /** Leaves whatever follows the root in the stream. */
    static Tag load(ByteArrayInputStream bytes, boolean named) {
        DataInputStream in = new DataInputStream(bytes);
        try {
            Tag.Type type = type(in.readUnsignedByte());
            if (named) {
                checkNamedRoot(type);
                in.skipNBytes(in.readUnsignedShort());
            }
            return read(in, type, 1);
        } catch (EOFException e) {
            throw new Rejected("the input ends early");
        } catch (IOException e) {
            throw new Rejected(e.getMessage());
        }
    }

    static byte[] write(Tag root, boolean named) {
        return write(root, named, false);
    }

    /** The form that a digest hashes: a nameless root, sorted keys, and U+0000 as one byte. */
    static byte[] writeCanonical(Tag root) {
        return write(root, false, true);
    }

    private static byte[] write(Tag root, boolean named, boolean canonical) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        try {
            out.writeByte(root.type().ordinal());
            if (named) {
                checkNamedRoot(root.type());
                out.writeUTF("");
            }
            write(out, root, 1, canonical);
        } catch (IOException e) {
            throw new Rejected(e.getMessage());
        }
        return bytes.toByteArray();
    }

    /** Whether a string has no lone surrogate, and is short enough to write. */
    static boolean isWholeText(String text) {
        int bytes = text.chars().map(unit -> unit >= 0x800 ? 3 : unit >= 0x80 || unit == 0 ? 2 : 1).sum();
        return bytes <= 65535 && text.codePoints().noneMatch(Json::isLoneSurrogate);
    }

    static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new Rejected("more than " + MAX_DEPTH + " levels");
        }
    }

    private static void checkNamedRoot(Tag.Type type) {
        if (type != Tag.Type.COMPOUND) {
            throw new Rejected("the root is not a compound");
        }
    }

    private static Tag.Type type(int id) {
        if (id >= TYPES.length) {
            throw new Rejected("unknown tag type " + id);
        }
        return TYPES[id];
    }

    private static Tag read(DataInputStream in, Tag.Type type, int depth) throws IOException {
        return switch (type) {
            case END -> Tag.NONE;
            case BYTE -> new Tag(type, in.readByte());
            case SHORT -> new Tag(type, in.readShort());
            case INT -> new Tag(type, in.readInt());
            case LONG -> new Tag(type, in.readLong());
            // Adding zero turns -0.0 into 0.0 and changes no other number.
            case FLOAT -> new Tag(type, in.readFloat() + 0.0f);
            case DOUBLE -> new Tag(type, in.readDouble() + 0.0);
            case STRING -> new Tag(type, in.readUTF());
            case BYTE_ARRAY, INT_ARRAY, LONG_ARRAY -> readArray(in, type);
            case LIST -> readList(in, depth);
            case COMPOUND -> readCompound(in, depth);
        };
    }

    private static int readLength(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0) {
            throw new Rejected("negative length " + length);
        }
        return length;
    }

    private static Tag readArray(DataInputStream in, Tag.Type type) throws IOException {
        long size = (long) readLength(in) * type.itemBytes;
        if (size > in.available()) {
            throw new EOFException();
        }
        byte[] bytes = new byte[(int) size];
        in.readFully(bytes);
        return new Tag(type, bytes);
    }

    private static Tag readList(DataInputStream in, int depth) throws IOException {
        checkDepth(depth);
        int id = in.readUnsignedByte();
        int count = readLength(in);
        if (id == 0 && count > 0) {
            throw new Rejected("a list has elements but no type");
        }
        Tag list = Tag.newList();
        for (int i = 0; i < count; i++) {
            Tag element = read(in, type(id), depth + 1);
            list.elements().add(isWrapper(element) ? element.get("") : element);
        }
        return list;
    }

    private static Tag readCompound(DataInputStream in, int depth) throws IOException {
        checkDepth(depth);
        Tag compound = Tag.newCompound();
        for (int id = in.readUnsignedByte(); id != 0; id = in.readUnsignedByte()) {
            String key = in.readUTF();
            compound.put(key, read(in, type(id), depth + 1));
        }
        return compound;
    }

    private static boolean isWrapper(Tag tag) {
        return tag.entries().size() == 1 && tag.entries().containsKey("");
    }

    private static void write(DataOutputStream out, Tag tag, int depth, boolean canonical) throws IOException {
        switch (tag.type()) {
            case END -> { }
            case BYTE -> out.writeByte(tag.number().intValue());
            case SHORT -> out.writeShort(tag.number().intValue());
            case INT -> out.writeInt(tag.number().intValue());
            case LONG -> out.writeLong(tag.number().longValue());
            case FLOAT -> out.writeFloat(tag.number().floatValue());
            case DOUBLE -> out.writeDouble(tag.number().doubleValue());
            case STRING -> writeText(out, tag.text(), canonical);
            case BYTE_ARRAY, INT_ARRAY, LONG_ARRAY -> {
                out.writeInt(tag.bytes().length / tag.type().itemBytes);
                out.write(tag.bytes());
            }
            case LIST -> writeList(out, tag.elements(), depth, canonical);
            case COMPOUND -> writeCompound(out, tag.entries(), depth, canonical);
        }
    }

    private static void writeList(DataOutputStream out, List<Tag> elements, int depth, boolean canonical)
            throws IOException {
        checkDepth(depth);
        Tag.Type type = elements.isEmpty() ? Tag.Type.END : elements.get(0).type();
        for (Tag element : elements) {
            if (!element.is(type)) {
                type = Tag.Type.COMPOUND;
            }
        }
        out.writeByte(type.ordinal());
        out.writeInt(elements.size());
        for (Tag element : elements) {
            boolean wrap = !element.is(type) || isWrapper(element);
            write(out, wrap ? Tag.newCompound().put("", element) : element, depth + 1, canonical);
        }
    }

    private static void writeCompound(DataOutputStream out, Map<String, Tag> entries, int depth, boolean canonical)
            throws IOException {
        checkDepth(depth);
        for (Map.Entry<String, Tag> entry : (canonical ? new TreeMap<>(entries) : entries).entrySet()) {
            out.writeByte(entry.getValue().type().ordinal());
            writeText(out, entry.getKey(), canonical);
            write(out, entry.getValue(), depth + 1, canonical);
        }
        out.writeByte(0);
    }

    private static void writeText(DataOutputStream out, String text, boolean canonical) throws IOException {
        if (!canonical || text.indexOf(0) < 0) {
            out.writeUTF(text);
            return;
        }
        // U+0001 takes one byte, so it holds the place of each U+0000 while the JDK encodes the rest.
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        new DataOutputStream(encoded).writeUTF(text.replace('\0', '\1'));
        byte[] bytes = encoded.toByteArray();
        for (int at = 2, unit = 0; at < bytes.length; at++) {
            boolean startsUnit = (bytes[at] & 0xC0) != 0x80;
            if (startsUnit && text.charAt(unit++) == 0) {
                bytes[at] = 0;
            }
        }
        out.write(bytes);
    }
}
