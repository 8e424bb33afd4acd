import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a container's palette indexes lie in 64-bit words, one bit at a time. */
record Palettes(int cells, int bits, boolean spanning) {
    static final int BLOCKS = 4096;
    static final int BIOMES = 64;

    private static final int COMPACT = 0xFFFF;

    /** The values in use, in order of first occurrence, and each cell's index among them. */
    record Indexed<T>(List<T> palette, int[] indexes) {
        static <T> Indexed<T> of(List<T> values) {
            List<T> palette = new ArrayList<>();
            Map<T, Integer> seen = new HashMap<>();
            int[] indexes = new int[values.size()];
            for (int i = 0; i < indexes.length; i++) {
                if (seen.putIfAbsent(values.get(i), palette.size()) == null) {
                    palette.add(values.get(i));
                }
                indexes[i] = seen.get(values.get(i));
            }
            return new Indexed<>(palette, indexes);
        }
    }

    static Palettes forSize(int cells, int size, boolean spanning) {
        if (size < 1) {
            throw new Rejected("the palette is empty");
        }
        int bits = 0;
        while (1L << bits < size) {
            bits++;
        }
        return new Palettes(cells, cells == BLOCKS && size > 1 ? Math.max(4, bits) : bits, spanning);
    }

    private static Palettes named(JsonObject request) {
        return forSize(Json.either(request, "kind", "blocks", "biomes") ? BLOCKS : BIOMES,
                Json.integer(request, "size"), Json.either(request, "layout", "spanning", "padded"));
    }

    static JsonObject unpack(JsonObject request) {
        Palettes layout = named(request);
        Tag data = new Tag(Tag.Type.LONG_ARRAY, Json.bytes(request, "data"));
        if (layout.bits > 0 && data.bytes().length % 8 != 0) {
            throw new Rejected("the data ends in part of a word");
        }
        return Json.object("cells", Json.ofCells(layout.unpack(data, Json.integer(request, "size"))));
    }

    static JsonObject pack(JsonObject request) {
        Palettes layout = named(request);
        int[] indexes = Json.cells(request, "cells");
        if (indexes.length != layout.cells) {
            throw new Rejected(indexes.length + " cells, expected " + layout.cells);
        }
        checkIndexes(indexes, Json.integer(request, "size"));
        return Json.object("data", layout.pack(indexes).bytes());
    }

    static JsonObject edit(JsonObject request) {
        List<Integer> states = new ArrayList<>(Collections.nCopies(BLOCKS, Json.integer(request, "fill")));
        int[] steps = Json.cells(request, "steps");
        int[] old = new int[steps.length / 2];
        int replaced = 0;
        for (int i = 0; i < steps.length; i += 2) {
            if (steps[i] < BLOCKS) {
                old[replaced++] = states.set(steps[i], steps[i + 1]);
            } else if (steps[i] != COMPACT) {
                throw new Rejected("no cell " + steps[i]);
            }
        }
        Indexed<Integer> saved = Indexed.of(states);
        return Json.object(
                "old", Json.ofCells(Arrays.copyOf(old, replaced)),
                "cells", Json.ofCells(states.stream().mapToInt(Integer::intValue).toArray()),
                "palette", saved.palette(),
                "data", forSize(BLOCKS, saved.palette().size(), false).pack(saved.indexes()).bytes());
    }

    /** Data that is no long array counts as no words. */
    int[] unpack(Tag data, int size) {
        int[] indexes = new int[cells];
        if (bits == 0) {
            return indexes;
        }
        long[] words = data.is(Tag.Type.LONG_ARRAY) ? data.items() : new long[0];
        if (words.length != wordCount()) {
            throw new Rejected(words.length + " longs, expected " + wordCount());
        }
        for (int cell = 0; cell < cells; cell++) {
            for (int bit = 0, at = firstBit(cell); bit < bits; bit++, at++) {
                indexes[cell] |= (int) (words[at / 64] >>> (at % 64) & 1) << bit;
            }
        }
        checkIndexes(indexes, size);
        return indexes;
    }

    Tag pack(int[] indexes) {
        long[] words = new long[wordCount()];
        for (int cell = 0; cell < cells && bits > 0; cell++) {
            for (int bit = 0, at = firstBit(cell); bit < bits; bit++, at++) {
                words[at / 64] |= (long) (indexes[cell] >>> bit & 1) << (at % 64);
            }
        }
        return Tag.array(Tag.Type.LONG_ARRAY, words);
    }

    private int firstBit(int cell) {
        int perWord = 64 / bits;
        return spanning ? cell * bits : cell / perWord * 64 + cell % perWord * bits;
    }

    private int wordCount() {
        return bits == 0 ? 0 : (firstBit(cells - 1) + bits + 63) / 64;
    }

    private static void checkIndexes(int[] indexes, int size) {
        for (int index : indexes) {
            if (index >= size) {
                throw new Rejected("index " + index + " in a palette of " + size);
            }
        }
    }
}
