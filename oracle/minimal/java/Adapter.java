import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A complete adapter. Put your library in the place of {@code TinyNbt}. */
public final class Adapter {
    private static Map<String, Object> answer(JsonObject request) {
        var id = request.get("id");
        if (request.get("op").getAsString().equals("hello")) {
            var hello = Map.of("name", "tiny-nbt", "version", "1.0.0", "ops", List.of("nbt.roundtrip"));
            return Map.of("id", id, "ok", hello);
        }
        byte[] data = Base64.getDecoder().decode(request.get("bytes").getAsString());
        try {
            byte[] written = TinyNbt.copy(data, request.get("root").getAsString().equals("named"));
            return Map.of("id", id, "ok", Map.of("bytes", Base64.getEncoder().encodeToString(written)));
        } catch (IOException error) {
            return Map.of("id", id, "rejected", error.toString());
        }
    }

    public static void main(String[] args) throws IOException {
        var gson = new Gson();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            System.out.println(gson.toJson(answer(gson.fromJson(line, JsonObject.class))));
        }
    }
}
