import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A block or fluid state by name, known to a registry or not. */
record State(String name, SortedMap<String, String> properties) {
    State(String name) {
        this(name, new TreeMap<>());
    }

    /** Reads name[key=value,…]; null if the text is not of that shape. */
    static State parse(String text) {
        int open = text.indexOf('[');
        if (open < 0) {
            return new State(text);
        }
        if (!text.endsWith("]")) {
            return null;
        }
        State state = new State(text.substring(0, open));
        String inside = text.substring(open + 1, text.length() - 1);
        for (String pair : inside.isEmpty() ? new String[0] : inside.split(",", -1)) {
            String[] halves = pair.split("=", -1);
            if (halves.length != 2 || state.properties.put(halves[0], halves[1]) != null) {
                return null;
            }
        }
        return state;
    }

    /** Reads a compound's name and its string properties; null if it has no name. */
    static State fromTag(Tag compound, String nameKey, String propertiesKey) {
        if (!compound.get(nameKey).is(Tag.Type.STRING)) {
            return null;
        }
        State state = new State(compound.get(nameKey).text());
        compound.get(propertiesKey).entries().forEach((key, value) -> {
            if (value.is(Tag.Type.STRING)) {
                state.properties.put(key, value.text());
            }
        });
        return state;
    }

    static String withNamespace(String id) {
        if (id.startsWith(":")) {
            return "minecraft" + id;
        }
        return id.contains(":") ? id : "minecraft:" + id;
    }

    Tag toTag(String nameKey, String propertiesKey) {
        Tag compound = Tag.newCompound().put(nameKey, Tag.of(name));
        if (!properties.isEmpty()) {
            Tag values = Tag.newCompound();
            properties.forEach((key, value) -> values.put(key, Tag.of(value)));
            compound.put(propertiesKey, values);
        }
        return compound;
    }

    State with(String key, String value) {
        State changed = new State(name, new TreeMap<>(properties));
        changed.properties.put(key, value);
        return changed;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",", name + "[", "]").setEmptyValue(name);
        properties.forEach((key, value) -> text.add(key + "=" + value));
        return text.toString();
    }
}
