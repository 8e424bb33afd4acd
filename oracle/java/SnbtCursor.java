/** A place in SNBT text. White space is skipped before each token. */
final class SnbtCursor {
    static final int END = -1;

    final String text;
    int at;

    SnbtCursor(String text) {
        this.text = text;
        at = text.startsWith("\uFEFF") ? 1 : 0;
    }

    /** The first unit of the next token, or END. */
    int peek() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : END;
    }

    boolean sees(String choices) {
        return peek() != END && choices.indexOf(peek()) >= 0;
    }

    /** Takes the next token if it is one of these units. */
    boolean take(String choices) {
        boolean found = sees(choices);
        if (found) {
            at++;
        }
        return found;
    }

    void expect(String token) {
        if (!take(token)) {
            throw error("expected " + token);
        }
    }

    /** Takes the longest run of these units, which may be empty. */
    String takeRun(String choices) {
        peek();
        int start = at;
        while (at < text.length() && choices.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return text.substring(start, at);
    }

    /** Takes one unit, white space included. */
    char takeUnit() {
        if (at == text.length()) {
            throw error("the text ends early");
        }
        return text.charAt(at++);
    }

    Rejected error(String why) {
        return new Rejected(why + " at unit " + at);
    }
}
