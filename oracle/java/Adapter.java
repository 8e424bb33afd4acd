import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Serves the operations of docs/protocol.md over standard input and output. */
final class Adapter {
    private static final int BUFFER = 1 << 16;
    /** Every other operation rests at least in part on the model. */
    private static final Map<String, String> STRONGER_EVIDENCE = Map.of(
            "compression.compress", "library", "compression.decompress", "library", "registry.states", "game");

    /** Each gives its result as a JsonObject, or as JSON text. */
    private final Map<String, Function<JsonObject, ?>> operations = new TreeMap<>();

    private Adapter(Path blocks) {
        operations.put("nbt.roundtrip", Nbt::roundtrip);
        operations.put("nbt.decode", Tree::decode);
        operations.put("nbt.encode", Tree::encode);
        operations.put("nbt.coerce", Numbers::coerce);
        operations.put("snbt.parse", SnbtParser::parse);
        operations.put("snbt.print", SnbtPrinter::print);
        operations.put("compression.compress", Compression::compress);
        operations.put("compression.decompress", Compression::decompress);
        operations.put("palette.unpack", Palettes::unpack);
        operations.put("palette.pack", Palettes::pack);
        operations.put("palette.edit", Palettes::edit);
        operations.put("region.read", Region::read);
        operations.put("region.write", Region::write);
        operations.put("region.copy", Region::copy);
        operations.put("chunk.roundtrip", Chunk::roundtrip);
        operations.put("chunk.cells", Chunk::cells);
        operations.put("chunk.set_block", Chunk::setBlock);
        operations.put("fluid.states", Fluid::states);
        operations.put("fluid.same", Fluid::same);
        operations.put("fluid.heights", FluidWorld::heights);
        operations.put("ticks.load", SavedTick::load);
        operations.put("ticks.run", Scheduler::run);
        if (blocks != null) {
            BlockReport report = new BlockReport(blocks);
            operations.put("registry.states", request -> report.registry().states(request));
            operations.put("registry.ids", request -> report.registry().ids(request));
            operations.put("fluid.of_blocks", request -> Fluid.ofBlocks(report.registry(), request));
            operations.put("state.decode", request -> new StateCodec(report, request).decode(request));
            operations.put("state.encode", request -> new StateCodec(report, request).encode(request));
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path blocks = arguments.length == 2 && arguments[0].equals("--blocks") ? Path.of(arguments[1]) : null;
        if (blocks == null && arguments.length != 0) {
            System.err.println("usage: run [--blocks blocks.json[.gz]]\n       run digest|samples|lock ...");
            System.exit(2);
        }
        if (blocks != null && !(Files.isRegularFile(blocks) && Files.isReadable(blocks))) {
            System.err.println(blocks + ": not a readable file");
            System.exit(2);
        }
        Adapter adapter = new Adapter(blocks);
        try (Writer out = new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8), BUFFER)) {
            BufferedReader in = new BufferedReader(
                    new InputStreamReader(flushingBeforeWaits(System.in, out), StandardCharsets.UTF_8), BUFFER);
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (!line.isBlank()) {
                    out.write(adapter.answer(JsonParser.parseString(line).getAsJsonObject()));
                    out.write('\n');
                }
            }
        }
    }

    /** Answers pile up while requests keep coming, but never while this process waits, even in mid-line. */
    private static InputStream flushingBeforeWaits(InputStream source, Writer out) {
        return new FilterInputStream(source) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (source.available() == 0) {
                    out.flush();
                }
                return source.read(buffer, offset, length);
            }
        };
    }

    /** A malformed request ends the process: answered as "rejected", it could pass for agreement. */
    private String answer(JsonObject request) {
        String name = Json.string(request, "op");
        Function<JsonObject, ?> operation = name.equals("hello") ? this::hello : operations.get(name);
        if (operation == null) {
            return Json.object("id", request.get("id"), "unsupported", "no operation " + name).toString();
        }
        try {
            return "{\"id\":" + request.get("id") + ",\"ok\":" + operation.apply(request) + "}";
        } catch (Rejected rejected) {
            return Json.object("id", request.get("id"), "rejected", rejected.getMessage()).toString();
        }
    }

    private JsonObject hello(JsonObject request) {
        if (Json.integer(request, "protocol") != 1) {
            throw new Rejected("only protocol 1 is spoken");
        }
        JsonObject evidence = new JsonObject();
        operations.keySet().forEach(name -> evidence.addProperty(name, STRONGER_EVIDENCE.getOrDefault(name, "model")));
        return Json.object("name", "java-reference", "version", "1.0.0", "ops", operations.keySet(), "evidence", evidence);
    }
}
