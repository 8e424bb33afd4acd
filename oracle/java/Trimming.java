import java.util.ArrayList;
import java.util.List;

/** What the two-runs profile removes: step 4 of the digest. */
final class Trimming {
    /** Paths have a slash between steps. A step is [] for each element of a list, or a key with at most one *. */
    private static final List<String> CHUNK = words("""
            LastUpdate InhabitedTime sections/[]/SkyLight sections/[]/BlockLight sections/[]/starlight*
            Sections/[]/SkyLight Sections/[]/BlockLight isLightOn LightPopulated Lights starlight*
            block_ticks/[]/t fluid_ticks/[]/t TileTicks/[]/t LiquidTicks/[]/t""");
    private static final List<String> ENTITY = words("""
            Motion FallDistance fall_distance OnGround Age Spigot.ticksLived UUID UUIDMost UUIDLeast
            WorldUUIDMost WorldUUIDLeast Attributes/[]/Modifiers/[]/UUID* attributes/[]/modifiers/[]/uuid""");
    private static final List<String> FILE = words("""
            Data/LastPlayed Data/Time Data/DayTime Data/rainTime Data/thunderTime Data/clearWeatherTime
            Data/WanderingTraderSpawnDelay data/Tick data/tick data/rain_time data/thunder_time
            data/clear_weather_time data/spawn_delay data/*/total_ticks data/*/partial_tick""");
    private static final List<String> JSON = words("""
            stats/minecraft:custom/minecraft:*_time stats/minecraft:custom/minecraft:time_since_*
            stats/minecraft:custom/minecraft:play_one_minute stat.playOneMinute stat.timeSinceDeath""");
    private static final List<String> UNFINISHED = words("""
            empty base carved liquid_carved decorated lighted mobs_spawned finalized structure_starts
            structure_references biomes noise surface carvers liquid_carvers terrain features initialize_light
            light spawn heightmaps""");

    private Trimming() {}

    static boolean isUnfinished(Tag body) {
        Tag status = body.get("Status");
        return !body.has("below_zero_retrogen") && status.is(Tag.Type.STRING)
                && UNFINISHED.contains(status.text().replaceFirst("^minecraft:", ""));
    }

    static void chunk(Tag root) {
        for (Tag holder : List.of(root, root.get("Level"))) {
            remove(holder, CHUNK);
            holder.get("Entities").elements().forEach(Trimming::entityAndRiders);
            holder.get("entities").elements().forEach(Trimming::entityAndRiders);
        }
    }

    static void file(Tag root) {
        remove(root, FILE);
        remove(root, ENTITY);
        remove(root.get("Data").get("Player"), ENTITY);
        root.get("entities").elements().forEach(placed -> entityAndRiders(placed.get("nbt")));
    }

    static void json(Tag root) {
        remove(root, JSON);
        for (Tag advancement : root.entries().values()) {
            Tag criteria = advancement.get("criteria");
            for (String key : List.copyOf(criteria.entries().keySet())) {
                if (criteria.get(key).is(Tag.Type.STRING)) {
                    criteria.put(key, Tag.of(""));
                }
            }
        }
    }

    private static void entityAndRiders(Tag entity) {
        remove(entity, ENTITY);
        entity.get("Passengers").elements().forEach(Trimming::entityAndRiders);
    }

    private static void remove(Tag root, List<String> paths) {
        for (String path : paths) {
            remove(root, path.split("/"), 0);
        }
    }

    private static void remove(Tag tag, String[] steps, int at) {
        if (steps[at].equals("[]")) {
            tag.elements().forEach(element -> remove(element, steps, at + 1));
            return;
        }
        for (String key : new ArrayList<>(tag.entries().keySet())) {
            if (fits(steps[at], key) && at + 1 == steps.length) {
                tag.entries().remove(key);
            } else if (fits(steps[at], key)) {
                remove(tag.get(key), steps, at + 1);
            }
        }
    }

    private static boolean fits(String step, String key) {
        int star = step.indexOf('*');
        if (star < 0) {
            return step.equals(key);
        }
        return key.startsWith(step.substring(0, star)) && key.substring(star).endsWith(step.substring(star + 1));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
