import com.google.gson.JsonObject;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Compact SNBT. */
final class SnbtPrinter {
    private static final Pattern BARE_KEY = Pattern.compile("(?!(?i:true|false)\\z)[A-Za-z._][A-Za-z0-9._+-]*");

    private SnbtPrinter() {}

    static JsonObject print(JsonObject request) {
        return Json.object("text", text(Nbt.load(Json.bytes(request, "bytes"), false)));
    }

    private static String text(Tag tag) {
        return switch (tag.type()) {
            case END -> throw new Rejected("there is no tag");
            case BYTE -> tag.number() + "b";
            case SHORT -> tag.number() + "s";
            case INT -> tag.number().toString();
            case LONG -> tag.number() + "L";
            case FLOAT -> isFinite(tag) ? decimal(tag) + "f" : "float(" + tag.number() + ")";
            case DOUBLE -> isFinite(tag) ? decimal(tag) + "d" : "double(" + tag.number() + ")";
            case STRING -> quoted(tag.text());
            case BYTE_ARRAY -> array(tag, "[B;", "B");
            case INT_ARRAY -> array(tag, "[I;", "");
            case LONG_ARRAY -> array(tag, "[L;", "L");
            case LIST -> list(tag);
            case COMPOUND -> compound(tag);
        };
    }

    private static String array(Tag tag, String opening, String suffix) {
        StringJoiner items = new StringJoiner(",", opening, "]");
        for (long item : tag.items()) {
            items.add(item + suffix);
        }
        return items.toString();
    }

    private static String list(Tag tag) {
        StringJoiner elements = new StringJoiner(",", "[", "]");
        tag.elements().forEach(element -> elements.add(text(element)));
        return elements.toString();
    }

    private static String compound(Tag tag) {
        StringJoiner entries = new StringJoiner(",", "{", "}");
        new TreeMap<>(tag.entries()).forEach(
                (key, value) -> entries.add((BARE_KEY.matcher(key).matches() ? key : quoted(key)) + ":" + text(value)));
        return entries.toString();
    }

    private static String quoted(String text) {
        int firstQuote = text.chars().filter(unit -> unit == '"' || unit == '\'').findFirst().orElse('\'');
        char quote = firstQuote == '"' ? '\'' : '"';
        StringBuilder out = new StringBuilder().append(quote);
        text.codePoints().forEach(point -> {
            int named = "\b\t\n\f\r".indexOf(point);
            if (point == quote || point == '\\') {
                out.append('\\').append((char) point);
            } else if (named >= 0) {
                out.append('\\').append("btnfr".charAt(named));
            } else if (point < ' ') {
                out.append(String.format("\\x%02X", point));
            } else if (Json.isLoneSurrogate(point)) {
                out.append(String.format("\\u%04X", point));
            } else {
                out.appendCodePoint(point);
            }
        });
        return out.append(quote).toString();
    }

    private static boolean isFinite(Tag tag) {
        return Double.isFinite(tag.number().doubleValue());
    }

    /** Java 19's toString, which the game runs on. Java 17's prints extra digits for some values. */
    private static String decimal(Tag tag) {
        BigDecimal value = shortest(tag).stripTrailingZeros();
        int exponent = value.precision() - value.scale() - 1;
        boolean plain = exponent >= -3 && exponent < 7;
        String digits = (plain ? value : value.scaleByPowerOfTen(-exponent)).toPlainString();
        return digits + (digits.contains(".") ? "" : ".0") + (plain ? "" : "E" + exponent);
    }

    private static BigDecimal shortest(Tag tag) {
        double value = tag.number().doubleValue();
        BigDecimal exact = new BigDecimal(value);
        for (int digits = 2; ; digits++) {
            // Beside a power of two the nearest decimal may not read back where the one on the other side does.
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN)) {
                BigDecimal rounded = exact.round(new MathContext(digits, mode));
                String text = rounded.toString();
                if ((tag.is(Tag.Type.FLOAT) ? Float.parseFloat(text) : Double.parseDouble(text)) == value) {
                    return rounded;
                }
            }
        }
    }
}
