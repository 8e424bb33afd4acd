import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The digest of docs/digest.md: finds a path's records and hashes the tree that they form. */
final class Digest {
    private static final String USAGE =
            "usage: run digest [--profile exact|two-runs] [--blocks blocks.json[.gz]] [--parts] PATH...";

    private final Records records;
    private final Node dimensions = new Node();
    private final Node files = new Node();
    private boolean leftOutChunks;

    /** A record's hash, or else children. */
    private static final class Node {
        final Map<String, Node> children = new TreeMap<>((a, b) -> Arrays.compareUnsigned(utf8(a), utf8(b)));
        String hash;

        Node child(String name) {
            return children.computeIfAbsent(name, absent -> new Node());
        }

        String hash() {
            if (hash == null) {
                StringBuilder text = new StringBuilder();
                children.forEach((name, child) -> text.append(child.hash()).append(name).append('\0'));
                hash = Blake3.hex(utf8(text.toString()));
            }
            return hash;
        }
    }

    private Digest(Records records) {
        this.records = records;
    }

    public static void main(String[] arguments) {
        Deque<String> rest = new ArrayDeque<>(List.of(arguments));
        String profile = "exact";
        BlockReport report = null;
        boolean parts = false;
        while (rest.size() > 1 && List.of("--profile", "--blocks", "--parts").contains(rest.peek())) {
            switch (rest.pop()) {
                case "--profile" -> profile = rest.pop();
                case "--blocks" -> report = new BlockReport(Path.of(rest.pop()));
                default -> parts = true;
            }
        }
        if (rest.isEmpty() || rest.stream().anyMatch(word -> word.startsWith("--"))
                || !List.of("exact", "two-runs").contains(profile)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        Blake3.checkPublishedVectors();
        int status = 0;
        for (String path : rest) {
            try {
                Digest digest = new Digest(new Records(profile.equals("two-runs"), report));
                digest.add(Path.of(path));
                System.out.println(digest.hash(profile) + "  " + path);
                if (parts) {
                    digest.printParts(path);
                }
            } catch (IOException | Rejected e) {
                System.err.println(path + ": " + (e instanceof Rejected ? e.getMessage() : e));
                status = 2;
            }
        }
        System.exit(status);
    }

    private String hash(String profile) {
        if (leftOutChunks && dimensions.children.values().stream().noneMatch(node -> node.children.containsKey("terrain"))) {
            return "unfinished";
        }
        Node root = new Node();
        root.child("chunkproof-digest-1 " + profile).children.putAll(Map.of("dimensions", dimensions, "files", files));
        return root.hash();
    }

    private void printParts(String path) {
        dimensions.children.forEach((id, dimension) -> dimension.children.forEach((kind, regions) ->
                regions.children.forEach((name, region) ->
                        System.out.println(region.hash() + "  " + path + ": " + id + " " + kind + " " + name))));
        files.children.forEach((name, file) -> System.out.println(file.hash() + "  " + path + ": " + name));
    }

    private void add(Path path) throws IOException {
        String name = path.toRealPath().getFileName().toString();
        if (Files.isDirectory(path)) {
            addFolder(path);
        } else if (name.endsWith(".mca")) {
            addRegion(path, Layout.placeAlone(path, List.of(path)));
        } else {
            files.child("file").hash = records.file(name, true, Files.readAllBytes(path));
        }
    }

    private void addFolder(Path folder) throws IOException {
        Layout layout = new Layout(folder);
        Set<String> others = new TreeSet<>(layout.paths());
        for (String path : layout.paths()) {
            Layout.Place place = layout.place(path);
            if (place != null) {
                others.remove(path);
                for (String external : addRegion(layout.file(path), place)) {
                    others.remove(Path.of(path).resolveSibling(external).toString());
                }
            }
        }
        others.removeIf(Layout::isLeftOut);
        for (Map.Entry<String, String> named : layout.names(others).entrySet()) {
            byte[] bytes = Files.readAllBytes(layout.file(named.getValue()));
            files.child(named.getKey()).hash = records.file(named.getKey(), false, bytes);
        }
    }

    /** Gives the names of the external files that the region points to. */
    private Set<String> addRegion(Path path, Layout.Place place) throws IOException {
        String name = "r." + place.x() + "." + place.z();
        Region region = Region.open(path, place.x(), place.z());
        Set<String> used = new TreeSet<>();
        for (int slot = 0; slot < Region.SLOTS; slot++) {
            String chunk = "c." + region.chunkX(slot) + "." + region.chunkZ(slot);
            try {
                byte[] bytes = region.chunk(slot);
                if (bytes == null) {
                    continue;
                }
                Tag root = Nbt.load(bytes, true);
                if (records.leavesOut(root)) {
                    leftOutChunks = true;
                } else {
                    dimensions.child(place.dimension()).child(place.kind()).child(name).child(chunk).hash = records.chunk(root);
                }
                if (region.isExternal(slot)) {
                    used.add(region.externalName(slot));
                }
            } catch (Rejected damage) {
                throw new Rejected(path + ": " + chunk + ": " + damage.getMessage());
            }
        }
        return used;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
