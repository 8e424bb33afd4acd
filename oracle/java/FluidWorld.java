import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;

/** Fluid heights over a sparse world that logs each question put to it. A null answer is a failure. */
final class FluidWorld {
    private static final Pos UP = new Pos(0, 1, 0);
    private static final JsonObject AIR = Json.object("fluid", 0, "sturdy", false);

    private final Map<Pos, JsonObject> blocks = new HashMap<>();

    private FluidWorld() {}

    static JsonObject heights(JsonObject request) {
        FluidWorld world = new FluidWorld();
        for (JsonObject block : Json.objects(request, "world")) {
            world.blocks.put(Pos.of(block, "pos"), block);
        }
        return Json.object("results", Json.each(request, "queries", query -> world.answer(query.getAsJsonObject())));
    }

    private JsonObject answer(JsonObject query) {
        if (Fluid.REGISTRY.state(query.get("state")) == null) {
            return null;
        }
        Fluid fluid = Fluid.ALL.get(Json.integer(query, "state"));
        Pos above = Pos.of(query, "pos").plus(UP);
        JsonArray log = new JsonArray();
        Float height = Json.either(query, "kind", "camera", "height")
                ? cameraHeight(fluid, above, log)
                : height(fluid, above, log);
        return Json.object("height", height, "log", log);
    }

    private Float cameraHeight(Fluid fluid, Pos above, JsonArray log) {
        if (fluid.isSource()) {
            JsonElement sturdy = ask("sturdy", above, log);
            if (sturdy == null) {
                return null;
            }
            if (sturdy.getAsBoolean()) {
                return 1.0f;
            }
        }
        return height(fluid, above, log);
    }

    private Float height(Fluid fluid, Pos above, JsonArray log) {
        if (fluid.isEmpty()) {
            return 0.0f;
        }
        JsonElement state = ask("fluid", above, log);
        if (state == null) {
            return null;
        }
        return fluid.isSame(Fluid.ALL.get(state.getAsInt())) ? 1.0f : fluid.ownHeight();
    }

    private JsonElement ask(String question, Pos pos, JsonArray log) {
        log.add(Json.array(question, pos.x(), pos.y(), pos.z()));
        JsonElement answer = blocks.getOrDefault(pos, AIR).get(question);
        return answer.getAsString().equals("fail") ? null : answer;
    }
}
