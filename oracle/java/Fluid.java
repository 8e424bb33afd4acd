import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A fluid state: one of the five fluids, its amount and whether it falls. */
record Fluid(int type, int amount, boolean falling) {
    private static final int EMPTY = 0;
    private static final int FLOWING_WATER = 1;
    private static final int WATER = 2;
    private static final int FLOWING_LAVA = 3;
    private static final int LAVA = 4;
    private static final List<String> NAMES = List.of(
            "minecraft:empty", "minecraft:flowing_water", "minecraft:water", "minecraft:flowing_lava", "minecraft:lava");
    private static final Set<String> ALWAYS_IN_WATER = Set.of("minecraft:kelp", "minecraft:kelp_plant",
            "minecraft:seagrass", "minecraft:tall_seagrass", "minecraft:bubble_column");

    /** By state id. */
    static final List<Fluid> ALL = new ArrayList<>();
    static final Registry REGISTRY = new Registry();

    static {
        ALL.add(new Fluid(EMPTY, 0, false));
        for (int type = FLOWING_WATER; type <= LAVA; type++) {
            for (boolean falling : List.of(true, false)) {
                for (int amount = isSource(type) ? 8 : 1; amount <= 8; amount++) {
                    ALL.add(new Fluid(type, amount, falling));
                }
            }
        }
        for (int id = 0; id < ALL.size(); id++) {
            // Each fluid's first state is its default.
            REGISTRY.add(id, ALL.get(id).toState(), id == 0 || ALL.get(id - 1).type != ALL.get(id).type);
        }
    }

    static JsonObject states(JsonObject request) {
        return Json.object("states", Json.each(request, "ids",
                id -> REGISTRY.state(id) == null ? null : ALL.get(id.getAsInt()).describe()));
    }

    static JsonObject same(JsonObject request) {
        return Json.object("same", Json.each(request, "pairs", Fluid::samePair));
    }

    static JsonObject ofBlocks(Registry blocks, JsonObject request) {
        return Json.object("fluids", Json.each(request, "ids",
                id -> blocks.state(id) == null ? null : ALL.indexOf(heldBy(blocks.state(id)))));
    }

    private static Boolean samePair(JsonElement pair) {
        JsonArray types = pair.getAsJsonArray();
        long first = types.get(0).getAsLong();
        long second = types.get(1).getAsLong();
        if (Math.min(first, second) < EMPTY || Math.max(first, second) > LAVA) {
            return null;
        }
        return family((int) first) == family((int) second);
    }

    private static Fluid heldBy(State block) {
        if (block.name().equals("minecraft:water")) {
            return ofLiquid(WATER, FLOWING_WATER, block);
        } else if (block.name().equals("minecraft:lava")) {
            return ofLiquid(LAVA, FLOWING_LAVA, block);
        } else if (ALWAYS_IN_WATER.contains(block.name()) || "true".equals(block.properties().get("waterlogged"))) {
            return new Fluid(WATER, 8, block.name().endsWith("copper_grate"));
        }
        return ALL.get(0);
    }

    private static Fluid ofLiquid(int source, int flowing, State block) {
        int level = Integer.parseInt(block.properties().get("level"));
        if (level == 0) {
            return new Fluid(source, 8, false);
        }
        return level < 8 ? new Fluid(flowing, 8 - level, false) : new Fluid(flowing, 8, true);
    }

    /** The source that a fluid belongs to. */
    private static int family(int type) {
        return switch (type) {
            case FLOWING_WATER -> WATER;
            case FLOWING_LAVA -> LAVA;
            default -> type;
        };
    }

    private static boolean isSource(int type) {
        return type == WATER || type == LAVA;
    }

    boolean isEmpty() {
        return type == EMPTY;
    }

    boolean isSource() {
        return isSource(type);
    }

    boolean isSame(Fluid other) {
        return family(type) == family(other.type);
    }

    float ownHeight() {
        return amount / 9.0f;
    }

    private State toState() {
        State state = new State(NAMES.get(type));
        if (isEmpty()) {
            return state;
        }
        state = state.with("falling", Boolean.toString(falling));
        return isSource() ? state : state.with("level", Integer.toString(amount));
    }

    private String liquidBlock() {
        int level = isSource() ? 0 : 8 - amount + (falling ? 8 : 0);
        return isEmpty() ? "minecraft:air" : NAMES.get(family(type)) + "[level=" + level + "]";
    }

    private JsonObject describe() {
        return Json.object("fluid", type, "amount", amount, "height", ownHeight(), "source", isSource(),
                "falling", falling, "full", amount == 8, "block", liquidBlock());
    }
}
