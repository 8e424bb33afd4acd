/** The input is invalid. Any other exception is a fault in the request or in this program. */
final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    Rejected(String why) {
        super(why, null, false, false);
    }
}
