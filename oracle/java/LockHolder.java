import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Holds a world's session.lock as the game does, until standard input closes. */
final class LockHolder {
    private static final String SNOWMAN = "\u2603";

    private LockHolder() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 1) {
            System.err.println("usage: run lock WORLD");
            System.exit(2);
        }
        Path path = Path.of(arguments[0], "session.lock");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(SNOWMAN.getBytes(StandardCharsets.UTF_8)));
            file.force(true);
            if (file.tryLock() == null) {
                System.out.println("busy");
                System.exit(1);
            }
            System.out.println("locked");
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println(e);
            System.exit(2);
        }
    }
}
