import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of a folder's files are regions, and what the others are named: step 2 of the digest. */
final class Layout {
    private static final String OVERWORLD = "minecraft:overworld";
    private static final String NUMBER = "(0|-?[1-9][0-9]{0,7})";
    private static final Pattern REGION_NAME = Pattern.compile("r\\." + NUMBER + "\\." + NUMBER + "\\.mca");
    private static final Pattern REGION_PATH =
            Pattern.compile("(|DIM[^/]+/|dimensions/[^/]+/.+/)(region|entities|poi)/([^/]+)");
    private static final Pattern DIMENSION_DATA =
            Pattern.compile("(|DIM-?1/|dimensions/[^/]+/.+/)data/([^/]+)\\.dat");
    /** The moves of 26.1 that need no dimension, as a pattern and its replacement. The first that fits applies. */
    private static final String[][] MOVES = {
        {"data/idcounts\\.dat", "data/minecraft/maps/last_id.dat"},
        {"data/map_([0-9]+)\\.dat", "data/minecraft/maps/$1.dat"},
        {"data/command_storage_([^/]+)\\.dat", "data/$1/command_storage.dat"},
        {"data/([^/]+\\.dat)", "data/minecraft/$1"},
        {"resources\\.zip", "resourcepacks/resources.zip"},
        {"(region|entities|poi)/.+", "dimensions/minecraft/overworld/$0"},
        {"DIM-1/(.+)", "dimensions/minecraft/the_nether/$1"},
        {"DIM1/(.+)", "dimensions/minecraft/the_end/$1"},
        {"playerdata/(.+)", "players/data/$1"},
        {"(stats|advancements)/.+", "players/$0"},
        {"generated/([^/]+)/structures/(.+)", "generated/$1/structure/$2"},
    };

    private final Path folder;
    private final List<String> paths;
    private final boolean onlyRegions;
    private final boolean before26;

    /** Where a region file lies in the digest's tree. */
    record Place(String dimension, String kind, int x, int z) {}

    Layout(Path folder) throws IOException {
        this.folder = folder;
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            paths = all.filter(Files::isRegularFile).map(file -> folder.relativize(file).toString()).sorted().toList();
        }
        onlyRegions = paths.stream().anyMatch(REGION_NAME.asMatchPredicate());
        before26 = Stream.of("region", "DIM-1", "DIM1").anyMatch(name -> Files.isDirectory(folder.resolve(name)));
    }

    List<String> paths() {
        return paths;
    }

    static Place placeAlone(Path file) throws IOException {
        Path real = file.toRealPath();
        Place place = place(OVERWORLD, real.getParent().getFileName().toString(), real.getFileName().toString());
        if (place == null) {
            throw new Rejected("the name is not r.X.Z.mca");
        }
        return place;
    }

    /** Null for a file that is no region. */
    Place place(String path) throws IOException {
        if (onlyRegions && REGION_NAME.matcher(path).matches()) {
            return placeAlone(folder.resolve(path));
        }
        Matcher parts = REGION_PATH.matcher(path);
        return parts.matches() ? place(dimension(parts.group(1)), parts.group(2), parts.group(3)) : null;
    }

    private static Place place(String dimension, String folder, String name) {
        Matcher parts = REGION_NAME.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        String kind = folder.equals("entities") || folder.equals("poi") ? folder : "terrain";
        return new Place(dimension, kind, Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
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

    String name(String path) {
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
        for (String[] move : MOVES) {
            if (path.matches(move[0])) {
                return path.replaceFirst(move[0], move[1]);
            }
        }
        return path;
    }
}
