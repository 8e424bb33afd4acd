import com.google.gson.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.Checksum;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;

/**
 * The region codecs, in the order of their ids, on the stream classes that the game uses.
 * lz4-java runs in its pure Java form: its native decoder does not check bounds on damaged input.
 */
enum Compression {
    GZIP, ZLIB, NONE, LZ4;

    private static final int LZ4_BLOCK = 65536;
    private static final int LZ4_SEED = 0x9747B28C;
    private static final int LZ4_HEADER = 21;
    private static final int LZ4_STORED_LENGTH_AT = 9;
    private static final int LZ4_ORIGINAL_LENGTH_AT = 13;

    static JsonObject compress(JsonObject request) {
        return Json.object("bytes", named(request).deflate(Json.bytes(request, "bytes")));
    }

    static JsonObject decompress(JsonObject request) {
        return Json.object("bytes", named(request).inflate(Json.bytes(request, "bytes")));
    }

    static Compression named(JsonObject request) {
        return valueOf(Json.string(request, "codec").toUpperCase(Locale.ROOT));
    }

    static Compression withId(int id) {
        if (id < 1 || id > values().length) {
            throw new Rejected("unknown codec " + id);
        }
        return values()[id - 1];
    }

    /** A file's codec, by its first bytes. A zlib header names method 8 and is a multiple of 31. */
    static Compression of(byte[] file) {
        String start = new String(file, 0, Math.min(file.length, 8), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\u001f\u008b")) {
            return GZIP;
        } else if (start.equals("LZ4Block")) {
            return LZ4;
        }
        boolean zlib = file.length > 1 && (file[0] & 15) == 8 && (start.charAt(0) << 8 | start.charAt(1)) % 31 == 0;
        return zlib ? ZLIB : NONE;
    }

    int id() {
        return ordinal() + 1;
    }

    byte[] deflate(byte[] bytes) {
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (OutputStream out = writingTo(sink)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sink.toByteArray();
    }

    private OutputStream writingTo(OutputStream sink) throws IOException {
        return switch (this) {
            case GZIP -> new GZIPOutputStream(sink);
            case ZLIB -> new DeflaterOutputStream(sink);
            case NONE -> sink;
            case LZ4 -> new LZ4BlockOutputStream(
                    sink, LZ4_BLOCK, LZ4Factory.safeInstance().fastCompressor(), lz4Checksum(), false);
        };
    }

    byte[] inflate(byte[] data) {
        try {
            return switch (this) {
                case GZIP -> readAll(new GZIPInputStream(new ByteArrayInputStream(data)));
                case ZLIB -> inflateZlib(data);
                case NONE -> data;
                case LZ4 -> inflateLz4(data);
            };
        } catch (IOException e) {
            throw new Rejected(e.toString());
        }
    }

    private static byte[] readAll(InputStream stream) throws IOException {
        try (stream) {
            return stream.readAllBytes();
        }
    }

    private static byte[] inflateZlib(byte[] data) throws IOException {
        Inflater inflater = new Inflater();
        try {
            byte[] bytes = readAll(new InflaterInputStream(new ByteArrayInputStream(data), inflater));
            // The stream class reports a plain end of input when the data asks for a dictionary.
            if (!inflater.finished()) {
                throw new Rejected("the stream needs a preset dictionary");
            }
            return bytes;
        } finally {
            inflater.end();
        }
    }

    private static byte[] inflateLz4(byte[] data) throws IOException {
        int limit = lz4ReadLimit(data);
        try (InputStream stream = new LZ4BlockInputStream(
                new ByteArrayInputStream(data), LZ4Factory.safeInstance().fastDecompressor(), lz4Checksum())) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            while (bytes.size() < limit) {
                int count = stream.read(buffer);
                if (count < 0) {
                    break;
                }
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteArray();
        } catch (IndexOutOfBoundsException e) {
            throw new Rejected("an LZ4 block reaches outside its buffer");
        }
    }

    /**
     * The game stops reading where the NBT ends, so it never misses an end mark. A stream that stops after a
     * whole block is likewise read only as far as its blocks go; any other is read until lz4-java ends or fails.
     */
    private static int lz4ReadLimit(byte[] data) {
        ByteBuffer blocks = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        long total = 0;
        int at = 0;
        while (data.length - at >= LZ4_HEADER) {
            int stored = blocks.getInt(at + LZ4_STORED_LENGTH_AT);
            int original = blocks.getInt(at + LZ4_ORIGINAL_LENGTH_AT);
            if (stored <= 0 || original <= 0) {
                break;
            }
            // lz4-java would allocate up to 2 GiB before it noticed.
            if (stored > data.length - at - LZ4_HEADER) {
                throw new Rejected("an LZ4 block runs past the end of the input");
            }
            total += original;
            at += LZ4_HEADER + stored;
        }
        return at > 0 && at == data.length ? (int) Math.min(total, Integer.MAX_VALUE) : Integer.MAX_VALUE;
    }

    private static Checksum lz4Checksum() {
        return XXHashFactory.safeInstance().newStreamingHash32(LZ4_SEED).asChecksum();
    }
}
