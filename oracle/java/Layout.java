import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of a folder's files are regions, and what the others are named: step 2 of the digest. */
final class Layout {
    private static final String OVERWORLD = "minecraft:overworld";
    private static final String NUMBER = "(0|-?[1-9][0-9]{0,7})";
    private static final int REGION_LIMIT = 1 << 26;
    private static final int CHUNKS_THAT_MAY_TELL = 8;
    private static final Pattern REGION_NAME = Pattern.compile("r\\." + NUMBER + "\\." + NUMBER + "\\.mca");
    private static final Pattern REGION_PATH =
            Pattern.compile("(|DIM[^/]+/|dimensions/[^/]+/.+/)(region|entities|poi)/([^/]+)");
    private static final Pattern DIMENSION_DATA =
            Pattern.compile("(|DIM-?1/|dimensions/[^/]+/.+/)data/([^/.][^/]*)\\.dat");
    /** The moves of 26.1 that need no dimension, as a pattern and its replacement. The first that fits applies. */
    private static final String[][] MOVES = {
        {"data/idcounts\\.dat", "data/minecraft/maps/last_id.dat"},
        {"data/command_storage_(?!\\.{1,2}\\.dat$)([^/]+)\\.dat", "data/$1/command_storage.dat"},
        {"data/([^/.][^/]*\\.dat)", "data/minecraft/$1"},
        {"resources\\.zip", "resourcepacks/resources.zip"},
        {"(region|entities|poi)/.+", "dimensions/minecraft/overworld/$0"},
        {"DIM-1/(.+)", "dimensions/minecraft/the_nether/$1"},
        {"DIM1/(.+)", "dimensions/minecraft/the_end/$1"},
        {"playerdata/(.+)", "players/data/$1"},
        {"(stats|advancements)/.+", "players/$0"},
        {"generated/([^/]+)/structures/(.+)", "generated/$1/structure/$2"},
    };

    private final Map<String, Path> files = new TreeMap<>();
    private final List<Path> looseRegions = new ArrayList<>();
    private boolean before26;

    /** Where a region file lies in the digest's tree. */
    record Place(String dimension, String kind, int x, int z) {}

    Layout(Path folder) throws IOException {
        Path world = mainWorld(folder);
        add(world, "");
        for (String suffix : world.equals(folder) ? List.<String>of() : List.of("_nether", "_the_end")) {
            Path beside = world.resolveSibling(world.getFileName() + suffix);
            if (Files.isDirectory(beside)) {
                add(beside, "world" + suffix + "/");
            }
        }
        if (!before26 && !files.containsKey("level.dat")) {
            paths().stream().filter(path -> place(OVERWORLD, "", path) != null).map(files::get).forEach(looseRegions::add);
        }
    }

    /** The folder itself, unless it is a server's. */
    private static Path mainWorld(Path folder) throws IOException {
        Properties server = new Properties();
        if (Files.exists(folder.resolve("server.properties"))) {
            server.load(new StringReader(Files.readString(folder.resolve("server.properties"))));
        }
        Path world = folder.resolve(server.getProperty("level-name", "world"));
        return !Files.exists(folder.resolve("level.dat")) && Files.exists(world.resolve("level.dat")) ? world : folder;
    }

    private void add(Path world, String prefix) throws IOException {
        before26 |= Stream.of("region", "DIM-1", "DIM1").anyMatch(name -> Files.isDirectory(world.resolve(name)));
        try (Stream<Path> all = Files.walk(world, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String path = world.relativize(file).toString();
                if (files.put(path.matches("(DIM|dimensions/).*") ? path : prefix + path, file) != null) {
                    throw new Rejected("two of the server's worlds have " + path);
                }
            }
        }
    }

    Collection<String> paths() {
        return files.keySet();
    }

    Path file(String path) {
        return files.get(path);
    }

    /** For one of the regions that are given without a world. */
    static Place placeAlone(Path file, List<Path> all) throws IOException {
        String folder = file.toRealPath().getParent().getFileName().toString();
        String name = file.getFileName().toString();
        if (place(OVERWORLD, folder, name) == null) {
            throw new Rejected("the name is not r.X.Z.mca");
        }
        return place(OVERWORLD, folder.matches("region|entities|poi") ? folder : folderByContent(all), name);
    }

    private static String folderByContent(List<Path> regions) throws IOException {
        for (Path file : regions) {
            Place place = place(OVERWORLD, "", file.getFileName().toString());
            Region region = Region.open(file, place.x(), place.z());
            for (int slot = 0, seen = 0; slot < Region.SLOTS && seen < CHUNKS_THAT_MAY_TELL; slot++) {
                byte[] bytes = region.chunk(slot);
                Tag root = bytes == null ? Tag.NONE : Nbt.load(bytes, true);
                if (root.has("xPos") || root.has("Level")) {
                    return "region";
                } else if (root.has("Position")) {
                    return "entities";
                } else if (Stream.of(root, root.get("Data")).anyMatch(tag -> tag.get("Sections").is(Tag.Type.COMPOUND))) {
                    return "poi";
                }
                seen += bytes == null ? 0 : 1;
            }
        }
        return "region";
    }

    /** Null for a file that is no region. */
    Place place(String path) throws IOException {
        if (looseRegions.contains(file(path))) {
            return placeAlone(file(path), looseRegions);
        }
        Matcher parts = REGION_PATH.matcher(path);
        return parts.matches() ? place(dimension(parts.group(1)), parts.group(2), parts.group(3)) : null;
    }

    private static Place place(String dimension, String folder, String name) {
        Matcher parts = REGION_NAME.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        int x = Integer.parseInt(parts.group(1));
        int z = Integer.parseInt(parts.group(2));
        boolean inRange = Math.min(x, z) >= -REGION_LIMIT && Math.max(x, z) < REGION_LIMIT;
        return inRange ? new Place(dimension, folder.equals("region") ? "terrain" : folder, x, z) : null;
    }

    /** The id of the dimension whose folder this is, given with its last slash. */
    private static String dimension(String home) {
        return switch (home) {
            case "" -> OVERWORLD;
            case "DIM-1/" -> "minecraft:the_nether";
            case "DIM1/" -> "minecraft:the_end";
            default -> home.substring(0, home.length() - 1).replaceFirst("^dimensions/([^/]+)/", "$1:");
        };
    }

    static boolean isLeftOut(String path) {
        return path.endsWith("_old") || Path.of(path).endsWith("session.lock");
    }

    /** Gives each of these paths a name of its own, as a map from name to path. */
    Map<String, String> names(Collection<String> paths) {
        List<String> byClaim = new ArrayList<>(paths);
        byClaim.sort(Comparator.comparing((String path) -> !Path.of(path).endsWith(name(path)))
                .thenComparing(path -> path.split("/"), Arrays::compare));
        Map<String, String> names = new TreeMap<>();
        List<String> losers = new ArrayList<>();
        for (String path : byClaim) {
            if (names.putIfAbsent(name(path), path) != null) {
                losers.add(path);
            }
        }
        for (String path : losers) {
            String name = path;
            while (names.putIfAbsent(name, path) != null) {
                name += "~";
            }
        }
        return names;
    }

    private String name(String path) {
        if (!before26) {
            return path;
        }
        Matcher data = DIMENSION_DATA.matcher(path);
        if (data.matches()) {
            String dimension = dimension(data.group(1));
            String stem = path.equals("DIM1/data/raids_end.dat") ? "raids" : data.group(2);
            if (!dimension.equals(OVERWORLD) || List.of("raids", "world_border", "chunks").contains(stem)) {
                return "dimensions/" + dimension.replaceFirst(":", "/") + "/data/minecraft/"
                        + (stem.equals("chunks") ? "chunk_tickets" : stem) + ".dat";
            }
        }
        // With a number that is no int, a map's file is saved data like any other.
        Matcher map = Pattern.compile("data/map_([-+]?[0-9]+)\\.dat").matcher(path);
        if (map.matches() && new BigInteger(map.group(1)).bitLength() < 32) {
            return "data/minecraft/maps/" + map.group(1) + ".dat";
        }
        for (String[] move : MOVES) {
            if (path.matches(move[0])) {
                return path.replaceFirst(move[0], move[1]);
            }
        }
        return path;
    }
}
