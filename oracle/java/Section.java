import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One section's compound, read and edited in the form of its chunk's data version. */
record Section(Tag tag, int version) {
    static final int PALETTES = 1451;
    static final int PADDED = 2527;
    static final int CONTAINERS = 2832;
    static final int ID_AND_PROPERTIES = 5006;
    static final int STRING_ENTRIES = 5009;

    static final int NIBBLE_BYTES = Palettes.BLOCKS / 2;
    private static final Pattern NUMERIC_BLOCK = Pattern.compile("([0-9]{1,4}):([0-9]{1,2})");

    boolean hasBlocks() {
        if (version < PALETTES) {
            return tag.has("Blocks");
        }
        return version < CONTAINERS ? tag.has("Palette") || tag.has("BlockStates") : tag.has("block_states");
    }

    boolean hasBiomes() {
        return version >= CONTAINERS && tag.has("biomes");
    }

    List<String> blocks() {
        if (version >= PALETTES) {
            List<String> palette = blockPalette().stream().map(entry -> state(entry).toString()).toList();
            return resolve(palette, blockLayout(palette.size()), blockHolder().get(dataKey()));
        }
        byte[] low = array("Blocks", Palettes.BLOCKS);
        byte[] high = highNibbles();
        byte[] data = array("Data", NIBBLE_BYTES);
        List<String> blocks = new ArrayList<>();
        for (int cell = 0; cell < Palettes.BLOCKS; cell++) {
            blocks.add((low[cell] & 255) + 256 * nibble(high, cell) + ":" + nibble(data, cell));
        }
        return blocks;
    }

    List<String> biomes() {
        List<String> palette = new ArrayList<>();
        for (Tag entry : tag.get("biomes").get("palette").elements()) {
            if (!entry.is(Tag.Type.STRING)) {
                throw new Rejected("a biome is not a string");
            }
            palette.add(entry.text());
        }
        return resolve(palette, Palettes.forSize(Palettes.BIOMES, palette.size(), false), tag.get("biomes").get("data"));
    }

    void set(int cell, String block) {
        if (version < PALETTES) {
            setNumeric(cell, block);
            return;
        }
        State state = State.parse(block);
        if (state == null) {
            throw new Rejected("malformed state " + block);
        }
        // Entries stay as they were spelled; a new one is written only for a state that the section lacks.
        List<Tag> palette = new ArrayList<>(blockPalette());
        List<State> states = palette.stream().map(this::state).toList();
        int[] indexes = blockLayout(palette.size()).unpack(blockHolder().get(dataKey()), palette.size());
        indexes[cell] = states.contains(state) ? states.indexOf(state) : palette.size();
        palette.add(entry(state));
        save(palette, indexes);
    }

    private void save(List<Tag> entries, int[] indexes) {
        Palettes.Indexed<Integer> used = Palettes.Indexed.of(Arrays.stream(indexes).boxed().toList());
        Tag palette = Tag.newList();
        used.palette().forEach(index -> palette.elements().add(entries.get(index)));
        Palettes layout = blockLayout(used.palette().size());
        blockHolder().put(paletteKey(), palette).put(dataKey(), layout.pack(used.indexes()));
        if (layout.bits() == 0) {
            blockHolder().entries().remove(dataKey());
        }
    }

    private Tag blockHolder() {
        return version < CONTAINERS ? tag : tag.get("block_states");
    }

    private String paletteKey() {
        return version < CONTAINERS ? "Palette" : "palette";
    }

    private String dataKey() {
        return version < CONTAINERS ? "BlockStates" : "data";
    }

    private Palettes blockLayout(int size) {
        return blockLayout(size, version);
    }

    /** Before containers there was no zero-bit form: one entry took four bits, as two do. */
    static Palettes blockLayout(int size, int version) {
        return Palettes.forSize(Palettes.BLOCKS, version < CONTAINERS && size == 1 ? 2 : size, version < PADDED);
    }

    private List<Tag> blockPalette() {
        return blockHolder().get(paletteKey()).elements();
    }

    private static List<String> resolve(List<String> palette, Palettes layout, Tag data) {
        List<String> values = new ArrayList<>(layout.cells());
        for (int index : layout.unpack(data, palette.size())) {
            values.add(palette.get(index));
        }
        return values;
    }

    private State state(Tag entry) {
        if (version >= STRING_ENTRIES && entry.is(Tag.Type.STRING)) {
            return new State(entry.text());
        }
        State state = version < ID_AND_PROPERTIES
                ? State.fromTag(entry, "Name", "Properties")
                : State.fromTag(entry, "id", "properties");
        if (state == null) {
            throw new Rejected("a palette entry is in no form of data version " + version);
        }
        return state;
    }

    /** With no registry, only a state without properties is known to be its block's default. */
    private Tag entry(State state) {
        if (version >= STRING_ENTRIES && state.properties().isEmpty()) {
            return Tag.of(state.name());
        }
        return version < ID_AND_PROPERTIES ? state.toTag("Name", "Properties") : state.toTag("id", "properties");
    }

    private void setNumeric(int cell, String block) {
        Matcher parts = NUMERIC_BLOCK.matcher(block);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > 4095 || Integer.parseInt(parts.group(2)) > 15) {
            throw new Rejected("malformed numeric block " + block);
        }
        int id = Integer.parseInt(parts.group(1));
        array("Blocks", Palettes.BLOCKS)[cell] = (byte) id;
        setNibble(array("Data", NIBBLE_BYTES), cell, Integer.parseInt(parts.group(2)));
        byte[] high = highNibbles();
        setNibble(high, cell, id / 256);
        if (id > 255) {
            tag.put("Add", new Tag(Tag.Type.BYTE_ARRAY, high));
        }
    }

    private byte[] highNibbles() {
        return tag.has("Add") ? array("Add", NIBBLE_BYTES) : new byte[NIBBLE_BYTES];
    }

    private byte[] array(String key, int length) {
        if (!tag.get(key).is(Tag.Type.BYTE_ARRAY) || tag.get(key).bytes().length != length) {
            throw new Rejected(key + " is not an array of " + length + " bytes");
        }
        return tag.get(key).bytes();
    }

    private static int nibble(byte[] bytes, int cell) {
        return bytes[cell / 2] >> (cell % 2 * 4) & 15;
    }

    private static void setNibble(byte[] bytes, int cell, int value) {
        int shift = cell % 2 * 4;
        bytes[cell / 2] = (byte) (bytes[cell / 2] & ~(15 << shift) | value << shift);
    }
}
