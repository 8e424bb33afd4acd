import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** Stands in for a library: checks NBT and copies it, without building a tree. */
final class TinyNbt {
    private static final Map<Integer, Integer> NUMBERS = Map.of(1, 1, 2, 2, 3, 4, 4, 8, 5, 4, 6, 8);
    private static final Map<Integer, Integer> ARRAYS = Map.of(7, 1, 11, 4, 12, 8);

    static byte[] copy(byte[] data, boolean named) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(data));
        int tag = in.read();
        if (named && tag != 10) throw new IOException("the root is not a compound");
        if (named) in.skipNBytes(in.readUnsignedShort());
        if (tag != 0) skip(in, tag, 0);
        return Arrays.copyOf(data, data.length - in.available());
    }

    /** A negative length reads as one longer than any input. */
    private static long length(DataInputStream in) throws IOException {
        return Integer.toUnsignedLong(in.readInt());
    }

    private static void skip(DataInputStream in, int tag, int depth) throws IOException {
        if (NUMBERS.containsKey(tag)) {
            in.skipNBytes(NUMBERS.get(tag));
        } else if (ARRAYS.containsKey(tag)) {
            in.skipNBytes(ARRAYS.get(tag) * length(in));
        } else if (tag == 8) {
            in.readUTF();
        } else if (tag == 9 && depth < 512) {
            int element = in.readByte();
            for (long left = length(in); left > 0; left--) skip(in, element, depth + 1);
        } else if (tag == 10 && depth < 512) {
            for (int entry = in.readByte(); entry != 0; entry = in.readByte()) {
                in.readUTF();
                skip(in, entry, depth + 1);
            }
        } else {
            throw new IOException("tag " + tag + " at depth " + depth);
        }
    }
}
