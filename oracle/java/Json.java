import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** The protocol's spelling of values in JSON. */
final class Json {
    private Json() {}

    /** Spells a value by its Java type: a long as a string, a float as its bits, bytes as base64. */
    static JsonElement of(Object value) {
        if (value == null) {
            return JsonNull.INSTANCE;
        } else if (value instanceof JsonElement element) {
            return element;
        } else if (value instanceof Boolean flag) {
            return new JsonPrimitive(flag);
        } else if (value instanceof Long number) {
            return new JsonPrimitive(number.toString());
        } else if (value instanceof Float number) {
            return new JsonPrimitive(HexFormat.of().toHexDigits(Float.floatToIntBits(number)));
        } else if (value instanceof Double number) {
            return new JsonPrimitive(HexFormat.of().toHexDigits(Double.doubleToLongBits(number)));
        } else if (value instanceof Number number) {
            return new JsonPrimitive(number);
        } else if (value instanceof byte[] bytes) {
            return new JsonPrimitive(Base64.getEncoder().encodeToString(bytes));
        } else if (value instanceof String text) {
            return new JsonPrimitive(text);
        }
        JsonArray array = new JsonArray();
        for (Object item : (Iterable<?>) value) {
            array.add(of(item));
        }
        return array;
    }

    static JsonElement array(Object... items) {
        return of(Arrays.asList(items));
    }

    static JsonObject object(Object... namesAndValues) {
        JsonObject object = new JsonObject();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.add((String) namesAndValues[i], of(namesAndValues[i + 1]));
        }
        return object;
    }

    static boolean has(JsonObject object, String name) {
        return object.has(name) && !object.get(name).isJsonNull();
    }

    static String string(JsonObject object, String name) {
        return object.get(name).getAsString();
    }

    /** Which of two words a field holds: true for the first. */
    static boolean either(JsonObject object, String name, String first, String second) {
        String word = string(object, name);
        if (!word.equals(first) && !word.equals(second)) {
            throw new IllegalArgumentException("unknown " + name + " " + word);
        }
        return word.equals(first);
    }

    static int integer(JsonObject object, String name) {
        return object.get(name).getAsInt();
    }

    static byte[] bytes(JsonElement element) {
        return Base64.getDecoder().decode(element.getAsString());
    }

    static byte[] bytes(JsonObject object, String name) {
        return bytes(object.get(name));
    }

    /** Converts each item of a list, in order. */
    static <T> List<T> each(JsonObject object, String name, Function<JsonElement, T> convert) {
        List<T> items = new ArrayList<>();
        for (JsonElement element : object.getAsJsonArray(name)) {
            items.add(convert.apply(element));
        }
        return items;
    }

    static List<JsonObject> objects(JsonObject object, String name) {
        return each(object, name, JsonElement::getAsJsonObject);
    }

    static String text(JsonElement element) {
        if (!element.isJsonObject()) {
            return element.getAsString();
        }
        StringBuilder text = new StringBuilder();
        for (JsonElement unit : element.getAsJsonObject().getAsJsonArray("utf16")) {
            text.append((char) unit.getAsInt());
        }
        return text.toString();
    }

    static JsonElement ofText(String text) {
        if (text.codePoints().noneMatch(Json::isLoneSurrogate)) {
            return of(text);
        }
        return object("utf16", text.chars().boxed().toList());
    }

    /** A string's code points include a surrogate only where it has no partner. */
    static boolean isLoneSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }

    static int[] cells(JsonObject object, String name) {
        ByteBuffer bytes = ByteBuffer.wrap(bytes(object, name));
        if (bytes.remaining() % 2 != 0) {
            throw new Rejected(name + " ends in half a cell");
        }
        int[] cells = new int[bytes.remaining() / 2];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = bytes.getChar();
        }
        return cells;
    }

    static JsonElement ofCells(int[] cells) {
        ByteBuffer bytes = ByteBuffer.allocate(cells.length * 2);
        for (int cell : cells) {
            bytes.putChar((char) cell);
        }
        return of(bytes.array());
    }
}
