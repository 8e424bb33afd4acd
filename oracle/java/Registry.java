import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;

/** Numbered states, of blocks or of fluids, as a plain table. A lookup that finds nothing gives null. */
final class Registry {
    private final Map<Long, State> byId = new HashMap<>();
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<String, State> defaults = new HashMap<>();

    void add(int id, State state, boolean isDefault) {
        byId.put((long) id, state);
        ids.put(state.toString(), id);
        if (isDefault) {
            defaults.put(state.name(), state);
        }
    }

    State state(JsonElement id) {
        return byId.get(id.getAsLong());
    }

    Integer id(State state) {
        return ids.get(state.toString());
    }

    State defaultState(String name) {
        return defaults.get(State.withNamespace(name));
    }

    JsonObject states(JsonObject request) {
        return Json.object("states", Json.each(request, "ids", id -> state(id) == null ? null : state(id).toString()));
    }

    JsonObject ids(JsonObject request) {
        return Json.object("ids", Json.each(request, "states", text -> resolve(State.parse(Json.text(text)))));
    }

    private Integer resolve(State wanted) {
        State state = wanted == null ? null : defaultState(wanted.name());
        if (state == null) {
            return null;
        }
        for (Map.Entry<String, String> property : wanted.properties().entrySet()) {
            state = state.with(property.getKey(), property.getValue());
        }
        return id(state);
    }
}
