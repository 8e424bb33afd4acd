import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Brings a loaded chunk or template to its one spelling, in place: step 5 of the digest. */
final class Respelling {
    private static final int PINNED_VERSION = 5023;
    private static final int MAX_PALETTE = 65536;

    private final Tag root;
    private final BlockReport report;
    private final int version;
    private final String nameKey;
    private final String propertiesKey;

    Respelling(Tag root, BlockReport report) {
        this.root = root;
        this.report = report;
        version = Numbers.accessorInt(root.get("DataVersion"));
        nameKey = version < Section.ID_AND_PROPERTIES ? "Name" : "id";
        propertiesKey = version < Section.ID_AND_PROPERTIES ? "Properties" : "properties";
    }

    Tag body() {
        return version < Chunk.NO_LEVEL_COMPOUND && root.get("Level").is(Tag.Type.COMPOUND) ? root.get("Level") : root;
    }

    void chunk(boolean twoRuns) {
        boolean old = version < Chunk.NO_LEVEL_COMPOUND;
        Tag level = root.get("Level");
        sections(compounds(old ? level.get("Sections") : root.get("sections")));
        sortByPosition(compounds(old ? level.get("TileEntities") : root.get("block_entities")),
                entity -> List.of(entity.get("x"), entity.get("y"), entity.get("z")));

        List<Tag> unordered = new ArrayList<>(List.of(root.get("Entities"), body().get("Entities")));
        if (!old) {
            unordered.add(root.get("entities"));
        }
        if (twoRuns) {
            for (Tag holder : List.of(root, body())) {
                unordered.addAll(List.of(holder.get("block_ticks"), holder.get("fluid_ticks")));
            }
            if (old) {
                unordered.addAll(List.of(level.get("TileTicks"), level.get("LiquidTicks")));
            }
            root.get("Sections").entries().values().forEach(section -> unordered.add(section.get("Records")));
        }
        unordered.forEach(Respelling::sortByBytes);
    }

    private void sections(List<Tag> sections) {
        Function<Tag, Byte> y = section -> (byte) Numbers.accessorInt(section.get("Y"));
        sections.sort(Comparator.comparing(y));
        boolean distinct = sections.stream().map(y).distinct().count() == sections.size();
        for (Tag section : sections) {
            if (version < Section.PALETTES) {
                dropZeroAdd(section);
            } else if (version < Section.CONTAINERS) {
                if (rebuildBlocks(section, "Palette", "BlockStates") && distinct && isAir(section.get("Palette"))) {
                    section.entries().keySet().removeAll(List.of("Palette", "BlockStates"));
                }
            } else {
                Tag blocks = section.get("block_states");
                if (rebuildBlocks(blocks, "palette", "data") && distinct && isAir(blocks.get("palette"))
                        && blocks.entries().size() == 1) {
                    section.entries().remove("block_states");
                }
                rebuild(section.get("biomes"), "palette", "data", Respelling::name,
                        size -> Palettes.forSize(Palettes.BIOMES, size, false));
            }
        }
        if (distinct) {
            sections.removeIf(section -> section.entries().size() == (section.has("Y") ? 1 : 0));
        }
    }

    private static void dropZeroAdd(Tag section) {
        if (isBytes(section.get("Blocks"), Palettes.BLOCKS) && isBytes(section.get("Data"), Section.NIBBLE_BYTES)
                && isBytes(section.get("Add"), Section.NIBBLE_BYTES)
                && Arrays.equals(section.get("Add").bytes(), new byte[Section.NIBBLE_BYTES])) {
            section.entries().remove("Add");
        }
    }

    private static boolean isBytes(Tag tag, int length) {
        return tag.is(Tag.Type.BYTE_ARRAY) && tag.bytes().length == length;
    }

    private boolean isAir(Tag palette) {
        return palette.elements().equals(List.of(Tag.newCompound().put(nameKey, Tag.of("minecraft:air"))));
    }

    private boolean rebuildBlocks(Tag holder, String paletteKey, String dataKey) {
        return rebuild(holder, paletteKey, dataKey, this::state, size -> Section.blockLayout(size, version));
    }

    /** Tells whether the container was valid. */
    private static boolean rebuild(
            Tag holder, String paletteKey, String dataKey, UnaryOperator<Tag> respell, IntFunction<Palettes> layout) {
        List<Tag> entries = holder.get(paletteKey).elements().stream().map(respell).toList();
        if (entries.isEmpty() || entries.size() > MAX_PALETTE || entries.contains(Tag.NONE)) {
            return false;
        }
        int[] cells;
        try {
            cells = layout.apply(entries.size()).unpack(holder.get(dataKey), entries.size());
        } catch (Rejected invalid) {
            return false;
        }
        List<Tag> palette = renumber(cells, entries);
        Palettes packing = layout.apply(palette.size());
        holder.put(paletteKey, list(palette)).put(dataKey, packing.pack(cells));
        if (packing.bits() == 0) {
            holder.entries().remove(dataKey);
        }
        return true;
    }

    /** Gives the distinct entries in order of first use, and points the cells at them. */
    private static List<Tag> renumber(int[] cells, List<Tag> entries) {
        List<Tag> used = new ArrayList<>();
        Map<ByteBuffer, Integer> numbers = new HashMap<>();
        int[] renumbered = new int[entries.size()];
        Arrays.fill(renumbered, -1);
        for (int i = 0; i < cells.length; i++) {
            if (renumbered[cells[i]] < 0) {
                ByteBuffer written = ByteBuffer.wrap(Nbt.writeCanonical(entries.get(cells[i])));
                if (numbers.putIfAbsent(written, used.size()) == null) {
                    used.add(entries.get(cells[i]));
                }
                renumbered[cells[i]] = numbers.get(written);
            }
            cells[i] = renumbered[cells[i]];
        }
        return used;
    }

    /** NONE if it is not valid. */
    private static Tag name(Tag name) {
        String full = name.is(Tag.Type.STRING) ? State.withNamespace(name.text()) : null;
        return full != null && Nbt.isWholeText(full) ? Tag.of(full) : Tag.NONE;
    }

    /** A respelled copy, since one bad entry leaves its neighbours as they were; NONE if it is not valid. */
    private Tag state(Tag stored) {
        Tag name = name(version >= Section.STRING_ENTRIES && stored.is(Tag.Type.STRING) ? stored : stored.get(nameKey));
        if (name.is(Tag.Type.END)) {
            return Tag.NONE;
        }
        Tag entry = copy(stored).put(nameKey, name);
        if (!entry.has(propertiesKey) || entry.get(propertiesKey).is(Tag.Type.COMPOUND)) {
            Tag properties = copy(entry.get(propertiesKey));
            defaults(name.text()).forEach((key, value) -> properties.entries().putIfAbsent(key, Tag.of(value)));
            entry.put(propertiesKey, properties);
            if (properties.entries().isEmpty()) {
                entry.entries().remove(propertiesKey);
            }
        }
        return entry;
    }

    private Map<String, String> defaults(String block) {
        if (version != PINNED_VERSION) {
            return Map.of();
        }
        if (report == null) {
            throw new Rejected("blocks of data version " + PINNED_VERSION + " need --blocks");
        }
        State state = report.registry().defaultState(block);
        return state == null ? Map.of() : state.properties();
    }

    void template() {
        sortByBytes(root.get("entities"));
        List<Tag> palettes = root.has("palette") ? List.of(root.get("palette")) : root.get("palettes").elements();
        List<Tag> states = templateStates(palettes);
        Tag blocks = root.get("blocks");
        if (root.has("palette") == root.has("palettes") || states == null || !blocks.is(Tag.Type.LIST)
                || !blocks.elements().stream().allMatch(block -> isPlaced(block, states.size()))) {
            return;
        }
        sortByPosition(blocks.elements(), Respelling::position);
        int[] cells = blocks.elements().stream().mapToInt(block -> block.get("state").number().intValue()).toArray();
        List<Tag> used = renumber(cells, states);
        for (int i = 0; i < cells.length; i++) {
            blocks.elements().get(i).put("state", Tag.of(cells[i]));
        }
        for (int variant = 0; variant < palettes.size(); variant++) {
            palettes.get(variant).elements().clear();
            for (Tag state : used) {
                palettes.get(variant).elements().add(state.elements().get(variant));
            }
        }
    }

    /** For each state, a list of its entry in every palette; null unless the palettes are valid. */
    private List<Tag> templateStates(List<Tag> palettes) {
        if (palettes.isEmpty() || !palettes.stream().allMatch(palette ->
                palette.is(Tag.Type.LIST) && palette.elements().size() == palettes.get(0).elements().size())) {
            return null;
        }
        List<Tag> states = new ArrayList<>();
        for (int i = 0; i < palettes.get(0).elements().size(); i++) {
            Tag entries = Tag.newList();
            for (Tag palette : palettes) {
                entries.elements().add(state(palette.elements().get(i)));
            }
            if (entries.elements().contains(Tag.NONE)) {
                return null;
            }
            states.add(entries);
        }
        return states;
    }

    private static boolean isPlaced(Tag block, int states) {
        int state = Numbers.accessorInt(block.get("state"));
        List<Tag> pos = position(block);
        return block.get("state").is(Tag.Type.INT) && state >= 0 && state < states
                && pos.size() == 3 && pos.stream().allMatch(Tag::isNumber);
    }

    private static List<Tag> position(Tag block) {
        Tag pos = block.get("pos");
        return pos.is(Tag.Type.INT_ARRAY)
                ? Arrays.stream(pos.items()).mapToObj(item -> Tag.of((int) item)).toList()
                : pos.elements();
    }

    /** A list's own elements if they are all compounds; otherwise none, so that a rule changes nothing. */
    private static List<Tag> compounds(Tag list) {
        boolean all = list.is(Tag.Type.LIST) && list.elements().stream().allMatch(tag -> tag.is(Tag.Type.COMPOUND));
        return all ? list.elements() : new ArrayList<>();
    }

    private static void sortByPosition(List<Tag> elements, Function<Tag, List<Tag>> position) {
        elements.sort(Comparator.comparing(
                element -> position.apply(element).stream().mapToInt(Numbers::accessorInt).toArray(), Arrays::compare));
    }

    private static void sortByBytes(Tag list) {
        compounds(list).sort(Comparator.comparing(Nbt::writeCanonical, Arrays::compareUnsigned));
    }

    private static Tag copy(Tag compound) {
        Tag copy = Tag.newCompound();
        copy.entries().putAll(compound.entries());
        return copy;
    }

    private static Tag list(List<Tag> elements) {
        return new Tag(Tag.Type.LIST, elements);
    }
}
