import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** Plain BLAKE3 with 32 bytes of output, as a recursion over the whole input. */
final class Blake3 {
    private static final int[] IV = {
        0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
    private static final int[] PERMUTATION = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    private static final int ROUNDS = 7;
    private static final int BLOCK = 64;
    private static final int CHUNK = 1024;
    private static final int CHUNK_START = 1;
    private static final int CHUNK_END = 2;
    private static final int PARENT = 4;
    private static final int ROOT = 8;

    /** From the BLAKE3 team's test_vectors.json (CC0): the hash of the bytes 0, 1, …, 250, 0, …, by their number. */
    private static final Map<Integer, String> PUBLISHED = Map.of(
            0, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
            1, "2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213",
            1023, "10108970eeda3eb932baac1428c7a2163b0e924c9a9e25b35bba72b28f70bd11",
            1024, "42214739f095a406f3fc83deb889744ac00df831c10daa55189b5d121c855af7",
            1025, "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444",
            2048, "e776b6028c7cd22a4d0ba182a8bf62205d2ef576467e838ed6f2529b85fba24a",
            2049, "5f4d72f40d7a5f82b15ca2b2e44b1de3c2ef86c426c95c1af0b6879522563030",
            4097, "9b4052b38f1c5fc8b1f9ff7ac7b27cd242487b3d890d15c96a1c25b8aa0fb995",
            7169, "a003fc7a51754a9b3c7fae0367ab3d782dccf28855a03d435f8cfe74605e7817");

    private Blake3() {}

    static String hex(byte[] input) {
        ByteBuffer hash = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
        hash.asIntBuffer().put(subtree(input, 0, input.length, ROOT));
        return HexFormat.of().formatHex(hash.array());
    }

    static void checkPublishedVectors() {
        PUBLISHED.forEach((length, hash) -> {
            byte[] input = new byte[length];
            for (int i = 0; i < length; i++) {
                input[i] = (byte) (i % 251);
            }
            if (!hex(input).equals(hash)) {
                throw new IllegalStateException("BLAKE3 is wrong for the published input of " + length + " bytes");
            }
        });
    }

    /** The left side takes the greatest power of two that leaves something for the right. */
    private static int[] subtree(byte[] input, int from, int to, int rootFlag) {
        if (to - from <= CHUNK) {
            return chunk(input, from, to, rootFlag);
        }
        int middle = from + Integer.highestOneBit(to - from - 1);
        int[] children = Arrays.copyOf(subtree(input, from, middle, 0), 16);
        System.arraycopy(subtree(input, middle, to, 0), 0, children, 8, 8);
        return compress(IV, children, 0, BLOCK, PARENT | rootFlag);
    }

    private static int[] chunk(byte[] input, int from, int to, int rootFlag) {
        int[] chaining = IV;
        int at = from;
        do {
            int length = Math.min(BLOCK, to - at);
            int[] words = new int[16];
            for (int i = 0; i < length; i++) {
                words[i >> 2] |= (input[at + i] & 255) << 8 * (i & 3);
            }
            int flags = (at == from ? CHUNK_START : 0) | (at + length == to ? CHUNK_END | rootFlag : 0);
            chaining = compress(chaining, words, from / CHUNK, length, flags);
            at += length;
        } while (at < to);
        return chaining;
    }

    /** An array has too few chunks to reach the counter's high word. */
    private static int[] compress(int[] chaining, int[] block, int counter, int length, int flags) {
        int[] v = Arrays.copyOf(chaining, 16);
        System.arraycopy(IV, 0, v, 8, 4);
        v[12] = counter;
        v[14] = length;
        v[15] = flags;
        int[] m = block;
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < 4; i++) {
                mix(v, i, 4 + i, 8 + i, 12 + i, m[2 * i], m[2 * i + 1]);
            }
            for (int i = 0; i < 4; i++) {
                mix(v, i, 4 + (i + 1 & 3), 8 + (i + 2 & 3), 12 + (i + 3 & 3), m[8 + 2 * i], m[9 + 2 * i]);
            }
            int[] permuted = new int[16];
            for (int i = 0; i < 16; i++) {
                permuted[i] = m[PERMUTATION[i]];
            }
            m = permuted;
        }
        int[] out = new int[8];
        for (int i = 0; i < 8; i++) {
            out[i] = v[i] ^ v[i + 8];
        }
        return out;
    }

    private static void mix(int[] v, int a, int b, int c, int d, int first, int second) {
        v[a] += v[b] + first;
        v[d] = Integer.rotateRight(v[d] ^ v[a], 16);
        v[c] += v[d];
        v[b] = Integer.rotateRight(v[b] ^ v[c], 12);
        v[a] += v[b] + second;
        v[d] = Integer.rotateRight(v[d] ^ v[a], 8);
        v[c] += v[d];
        v[b] = Integer.rotateRight(v[b] ^ v[c], 7);
    }
}
