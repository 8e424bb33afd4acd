import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The game's reports/blocks.json, read on first use so that other operations start quickly. */
final class BlockReport {
    private final Path path;
    private Registry registry;

    BlockReport(Path path) {
        this.path = path;
    }

    Registry registry() {
        if (registry == null) {
            registry = new Registry();
            JsonParser.parseString(text()).getAsJsonObject().asMap().forEach((name, block) -> {
                for (JsonObject listed : Json.objects(block.getAsJsonObject(), "states")) {
                    add(name, listed);
                }
            });
        }
        return registry;
    }

    private void add(String name, JsonObject listed) {
        State state = new State(name);
        if (listed.has("properties")) {
            listed.getAsJsonObject("properties").asMap()
                    .forEach((key, value) -> state.properties().put(key, value.getAsString()));
        }
        registry.add(Json.integer(listed, "id"), state, listed.has("default") && listed.get("default").getAsBoolean());
    }

    private String text() {
        try {
            Compression codec = path.toString().endsWith(".gz") ? Compression.GZIP : Compression.NONE;
            return new String(codec.inflate(Files.readAllBytes(path)), StandardCharsets.UTF_8);
        } catch (IOException | Rejected e) {
            // A bad report is no verdict on the request that happened to need it.
            throw new UncheckedIOException(new IOException(path + ": " + e.getMessage(), e));
        }
    }
}
