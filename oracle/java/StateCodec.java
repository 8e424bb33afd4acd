import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Map;

/** The codecs of block and fluid states. JSON is turned into tags and back, so the rules stand once. */
final class StateCodec {
    private final Registry registry;
    private final boolean json;
    private final boolean compact;

    StateCodec(BlockReport blocks, JsonObject request) {
        registry = Json.either(request, "kind", "block", "fluid") ? blocks.registry() : Fluid.REGISTRY;
        json = Json.either(request, "format", "json", "nbt");
        compact = Json.either(request, "form", "compact", "full");
    }

    JsonObject decode(JsonObject request) {
        return Json.object("ids", Json.each(request, "values", value -> id(json ? toTag(value) : load(value))));
    }

    JsonObject encode(JsonObject request) {
        return Json.object("values", Json.each(request, "ids", id -> spell(registry.state(id))));
    }

    private JsonElement spell(State state) {
        if (state == null) {
            return null;
        }
        boolean bare = compact && state.equals(registry.defaultState(state.name()));
        Tag tag = bare ? Tag.of(state.name()) : state.toTag("id", "properties");
        return json ? toJson(tag) : Json.of(Nbt.write(tag, false));
    }

    private Integer id(Tag tag) {
        State stored = compact && tag.is(Tag.Type.STRING)
                ? new State(tag.text())
                : State.fromTag(tag, "id", "properties");
        State state = stored == null ? null : registry.defaultState(stored.name());
        if (state == null) {
            return null;
        }
        for (Map.Entry<String, String> property : stored.properties().entrySet()) {
            State changed = state.with(property.getKey(), plainNumber(property.getValue()));
            if (state.properties().containsKey(property.getKey()) && registry.id(changed) != null) {
                state = changed;
            }
        }
        return registry.id(state);
    }

    /** Only integer properties have values that are numbers, so "+3" and "03" can become "3" for any property. */
    private static String plainNumber(String value) {
        if (value.isEmpty() || Character.isLetter(value.charAt(0))) {
            return value;
        }
        try {
            return Integer.toString(Integer.parseInt(value));
        } catch (NumberFormatException e) {
            return value;
        }
    }

    private static Tag load(JsonElement bytes) {
        try {
            return Nbt.load(Json.bytes(bytes), false);
        } catch (Rejected e) {
            return Tag.NONE;
        }
    }

    /** The codecs look only at strings and maps. */
    private static Tag toTag(JsonElement value) {
        if (value.isJsonObject()) {
            Tag compound = Tag.newCompound();
            value.getAsJsonObject().asMap().forEach((key, child) -> compound.put(key, toTag(child)));
            return compound;
        }
        return value.isJsonPrimitive() && value.getAsJsonPrimitive().isString() ? Tag.of(value.getAsString()) : Tag.NONE;
    }

    private static JsonElement toJson(Tag tag) {
        if (tag.is(Tag.Type.STRING)) {
            return Json.of(tag.text());
        }
        JsonObject object = new JsonObject();
        tag.entries().forEach((key, child) -> object.add(key, toJson(child)));
        return object;
    }
}
