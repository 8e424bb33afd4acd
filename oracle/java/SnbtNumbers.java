import java.math.BigInteger;

/** SNBT's number literals. */
final class SnbtNumbers {
    private static final String DECIMAL = "0123456789";

    static final String FIRST_UNITS = DECIMAL + "+-.";
    static final String HEX = DECIMAL + "abcdefABCDEF";

    private final SnbtCursor in;

    SnbtNumbers(SnbtCursor in) {
        this.in = in;
    }

    Tag number() {
        int start = in.at;
        Tag number = floating();
        if (number != null) {
            return number;
        }
        in.at = start;
        return integer(Tag.Type.INT);
    }

    /** Null if there is no point, exponent or suffix to make it a float. */
    private Tag floating() {
        String sign = minus() ? "-" : "";
        String whole = digits(DECIMAL);
        boolean point = in.take(".");
        String fraction = point ? digits(DECIMAL) : "";
        if (whole.isEmpty() && fraction.isEmpty()) {
            throw in.error("expected digits");
        }
        String exponent = in.take("eE") ? (minus() ? "e-" : "e") + someDigits(DECIMAL) : "";
        boolean single = in.take("fF");
        if (!single && !in.take("dD") && !point && exponent.isEmpty()) {
            return null;
        }
        String literal = sign + whole + "." + fraction + exponent;
        // Adding zero turns -0.0 into 0.0, as loading does.
        Tag number = single
                ? new Tag(Tag.Type.FLOAT, Float.parseFloat(literal) + 0.0f)
                : new Tag(Tag.Type.DOUBLE, Double.parseDouble(literal) + 0.0);
        if (Double.isInfinite(number.number().doubleValue())) {
            throw in.error("the number is too large");
        }
        return number;
    }

    Tag integer(Tag.Type typeWithoutSuffix) {
        boolean minus = minus();
        int radix = 10;
        String digits = "0";
        if (!in.take("0")) {
            digits = someDigits(DECIMAL);
        } else if (in.take("xX")) {
            radix = 16;
            digits = someDigits(HEX);
        } else if (takeBefore("bB", "01")) {
            radix = 2;
            digits = someDigits("01");
        } else if (in.sees(DECIMAL)) {
            throw in.error("a leading zero");
        }
        boolean signed = takeBefore("sS", "bBsSiIlL") || !takeBefore("uU", "bBsSiIlL") && radix == 10;
        Tag.Type type = suffix(typeWithoutSuffix);
        BigInteger value = new BigInteger(minus ? "-" + digits : digits, radix);
        if (signed ? value.bitLength() >= bits(type) : minus || value.bitLength() > bits(type)) {
            throw in.error("the number is out of range");
        }
        return Tag.integer(type, value.longValue());
    }

    static int bits(Tag.Type integer) {
        return switch (integer) {
            case BYTE -> 8;
            case SHORT -> 16;
            case INT -> 32;
            default -> 64;
        };
    }

    private Tag.Type suffix(Tag.Type otherwise) {
        if (in.take("bB")) {
            return Tag.Type.BYTE;
        } else if (in.take("sS")) {
            return Tag.Type.SHORT;
        } else if (in.take("iI")) {
            return Tag.Type.INT;
        }
        return in.take("lL") ? Tag.Type.LONG : otherwise;
    }

    /** Takes a letter only if one of the followers comes next: the b of 0b and the s of 1s are types. */
    private boolean takeBefore(String letter, String followers) {
        int start = in.at;
        if (in.take(letter) && in.sees(followers)) {
            return true;
        }
        in.at = start;
        return false;
    }

    private boolean minus() {
        return !in.take("+") && in.take("-");
    }

    private String digits(String alphabet) {
        String run = in.takeRun(alphabet + "_");
        if (run.startsWith("_") || run.endsWith("_")) {
            throw in.error("an underscore is not between digits");
        }
        return run.replace("_", "");
    }

    private String someDigits(String alphabet) {
        String digits = digits(alphabet);
        if (digits.isEmpty()) {
            throw in.error("expected digits");
        }
        return digits;
    }
}
