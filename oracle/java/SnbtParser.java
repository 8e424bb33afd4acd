import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** SNBT as of 1.21.5, by recursive descent, with chunkproof's spellings for what that grammar lacks. */
final class SnbtParser {
    private static final String BARE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+-";
    private static final String QUOTES = "\"'";

    private final SnbtCursor in;
    private final SnbtNumbers numbers;
    private int openCalls;

    private SnbtParser(String text) {
        in = new SnbtCursor(text);
        numbers = new SnbtNumbers(in);
    }

    static JsonObject parse(JsonObject request) {
        return Json.object("bytes", Nbt.write(parse(Json.text(request.get("text"))), false));
    }

    static Tag parse(String text) {
        SnbtParser parser = new SnbtParser(text);
        Tag root = parser.value(1);
        if (parser.in.peek() != SnbtCursor.END) {
            throw parser.in.error("text after the value");
        }
        return root;
    }

    private Tag value(int depth) {
        if (in.take("{")) {
            return compound(depth);
        } else if (in.take("[")) {
            return listOrArray(depth);
        } else if (in.sees(QUOTES)) {
            return Tag.of(quoted());
        } else if (in.sees(SnbtNumbers.FIRST_UNITS)) {
            return numbers.number();
        }
        String word = bare();
        if (in.take("(")) {
            return call(word, depth);
        } else if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            return truth(word.equalsIgnoreCase("true"));
        }
        return Tag.of(word);
    }

    /** Reads items up to and including the closing token; one comma may trail the last. */
    private void items(String closing, Runnable item) {
        while (!in.take(closing)) {
            item.run();
            if (!in.sees(closing)) {
                in.expect(",");
            }
        }
    }

    private Tag compound(int depth) {
        Nbt.checkDepth(depth);
        Tag compound = Tag.newCompound();
        items("}", () -> {
            String key = in.sees(QUOTES) ? quoted() : bare();
            in.expect(":");
            compound.put(key, value(depth + 1));
        });
        return compound;
    }

    private Tag listOrArray(int depth) {
        int start = in.at;
        int letter = in.peek();
        if (in.take("BIL") && in.take(";")) {
            return switch (letter) {
                case 'B' -> array(Tag.Type.BYTE_ARRAY, Tag.Type.BYTE);
                case 'I' -> array(Tag.Type.INT_ARRAY, Tag.Type.INT);
                default -> array(Tag.Type.LONG_ARRAY, Tag.Type.LONG);
            };
        }
        in.at = start;
        Nbt.checkDepth(depth);
        Tag list = Tag.newList();
        items("]", () -> list.elements().add(value(depth + 1)));
        return list;
    }

    private Tag array(Tag.Type type, Tag.Type itemType) {
        List<Long> values = new ArrayList<>();
        items("]", () -> {
            Tag item = numbers.integer(itemType);
            if (SnbtNumbers.bits(item.type()) > SnbtNumbers.bits(itemType)) {
                throw in.error("an item is wider than its array");
            }
            values.add(item.number().longValue());
        });
        return Tag.array(type, values.stream().mapToLong(Long::longValue).toArray());
    }

    private Tag call(String name, int depth) {
        Nbt.checkDepth(++openCalls);
        Tag result = switch (name) {
            case "bool" -> bool(value(depth));
            case "uuid" -> uuid(value(depth));
            case "float" -> new Tag(Tag.Type.FLOAT, (float) notFinite());
            case "double" -> new Tag(Tag.Type.DOUBLE, notFinite());
            default -> throw in.error("unknown operation " + name);
        };
        in.take(",");
        in.expect(")");
        openCalls--;
        return result;
    }

    private Tag bool(Tag argument) {
        if (!argument.isNumber()) {
            throw in.error("bool takes a number");
        }
        return truth(argument.number().doubleValue() != 0);
    }

    private static Tag truth(boolean value) {
        return Tag.integer(Tag.Type.BYTE, value ? 1 : 0);
    }

    private Tag uuid(Tag argument) {
        if (!argument.is(Tag.Type.STRING)) {
            throw in.error("uuid takes a string");
        }
        try {
            UUID uuid = UUID.fromString(argument.text());
            long high = uuid.getMostSignificantBits();
            long low = uuid.getLeastSignificantBits();
            return Tag.array(Tag.Type.INT_ARRAY, new long[] {high >> 32, high, low >> 32, low});
        } catch (IllegalArgumentException e) {
            throw in.error("malformed UUID");
        }
    }

    private double notFinite() {
        return switch (bare()) {
            case "NaN" -> Double.NaN;
            case "Infinity" -> Double.POSITIVE_INFINITY;
            case "-Infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw in.error("expected NaN, Infinity or -Infinity");
        };
    }

    private String bare() {
        String word = in.takeRun(BARE);
        if (word.isEmpty()) {
            throw in.error("expected a key or a value");
        }
        return word;
    }

    private String quoted() {
        char quote = in.takeUnit();
        StringBuilder text = new StringBuilder();
        for (char unit = in.takeUnit(); unit != quote; unit = in.takeUnit()) {
            text.appendCodePoint(unit == '\\' ? escape() : unit);
        }
        return text.toString();
    }

    private int escape() {
        char letter = in.takeUnit();
        return switch (letter) {
            case 'b' -> '\b';
            case 's' -> ' ';
            case 't' -> '\t';
            case 'n' -> '\n';
            case 'f' -> '\f';
            case 'r' -> '\r';
            case '\\', '\'', '"' -> letter;
            case 'x' -> codePoint(2);
            case 'u' -> codePoint(4);
            case 'U' -> codePoint(8);
            case 'N' -> namedCodePoint();
            default -> throw in.error("unknown escape");
        };
    }

    private int codePoint(int digits) {
        int point = 0;
        for (int i = 0; i < digits; i++) {
            char digit = in.takeUnit();
            if (SnbtNumbers.HEX.indexOf(digit) < 0) {
                throw in.error("expected " + digits + " hex digits");
            }
            point = point * 16 + Character.digit(digit, 16);
        }
        if (!Character.isValidCodePoint(point)) {
            throw in.error("no such code point");
        }
        return point;
    }

    private int namedCodePoint() {
        if (in.takeUnit() != '{') {
            throw in.error("expected {");
        }
        StringBuilder name = new StringBuilder();
        for (char unit = in.takeUnit(); unit != '}'; unit = in.takeUnit()) {
            name.append(unit);
        }
        try {
            return Character.codePointOf(name.toString());
        } catch (IllegalArgumentException e) {
            throw in.error("unknown character name");
        }
    }
}
