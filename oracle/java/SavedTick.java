import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** An entry of a chunk's block_ticks or fluid_ticks. */
record SavedTick(Key key, int delay, int priority) {
    /** What a chunk holds at most one pending tick for. */
    record Key(String type, Pos pos) {
        static Key of(JsonObject object) {
            return new Key(Json.text(object.get("type")), Pos.of(object, "pos"));
        }

        JsonObject toJson() {
            return Json.object("type", Json.ofText(type), "pos", pos.toJson());
        }
    }

    SavedTick {
        priority = Math.max(-3, Math.min(3, priority));
    }

    static JsonObject load(JsonObject request) {
        Tag list = Json.has(request, "bytes") ? Nbt.load(Json.bytes(request, "bytes"), false) : Tag.newList();
        if (!list.is(Tag.Type.LIST)) {
            throw new Rejected("the root is not a list");
        }
        List<String> types = Json.has(request, "types") ? Json.each(request, "types", JsonElement::getAsString) : null;
        Pos.Column chunk = Pos.Column.of(request.get("chunk"));
        List<JsonObject> ticks = new ArrayList<>();
        Tag written = Tag.newList();
        for (Tag entry : list.elements()) {
            SavedTick tick = fromTag(entry, types);
            if (tick.key.pos.chunk().equals(chunk)) {
                ticks.add(tick.toJson());
                written.elements().add(tick.toTag());
            }
        }
        return Json.object("ticks", ticks, "bytes", Nbt.write(written, false));
    }

    static SavedTick of(JsonObject object) {
        return new SavedTick(Key.of(object), Json.integer(object, "delay"), Json.integer(object, "priority"));
    }

    JsonObject toJson() {
        JsonObject object = key.toJson();
        object.addProperty("delay", delay);
        object.addProperty("priority", priority);
        return object;
    }

    private static SavedTick fromTag(Tag entry, List<String> types) {
        if (!entry.get("i").is(Tag.Type.STRING)) {
            throw new Rejected("a tick has no string i");
        }
        String type = types == null ? entry.get("i").text() : State.withNamespace(entry.get("i").text());
        if (types != null && !types.contains(type)) {
            throw new Rejected("unknown type " + type);
        }
        Pos pos = new Pos(number(entry, "x"), number(entry, "y"), number(entry, "z"));
        return new SavedTick(new Key(type, pos), number(entry, "t"), number(entry, "p"));
    }

    private static int number(Tag entry, String name) {
        if (!entry.get(name).isNumber()) {
            throw new Rejected("a tick has no number " + name);
        }
        return Numbers.codecInt(entry.get(name));
    }

    private Tag toTag() {
        return Tag.newCompound().put("i", Tag.of(key.type))
                .put("x", Tag.of(key.pos.x())).put("y", Tag.of(key.pos.y())).put("z", Tag.of(key.pos.z()))
                .put("t", Tag.of(delay)).put("p", Tag.of(priority));
    }
}
