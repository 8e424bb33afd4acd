import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** One chunk's scheduled ticks. */
final class TickQueue {
    /** The serial number counts arrivals in the queue; it settles ties that the game leaves to its heap. */
    record Tick(SavedTick.Key key, long trigger, int priority, long order, int serial) {}

    static final Comparator<Tick> ACROSS_CHUNKS = Comparator.comparingInt(Tick::priority).thenComparingLong(Tick::order);
    static final Comparator<Tick> WITHIN_CHUNK = Comparator.comparingLong(Tick::trigger).thenComparing(ACROSS_CHUNKS);

    private final List<SavedTick> packed;
    private final TreeSet<Tick> queue = new TreeSet<>(WITHIN_CHUNK.thenComparingInt(Tick::serial));
    private final Set<SavedTick.Key> keys = new HashSet<>();
    private int arrivals;

    TickQueue(List<SavedTick> saved) {
        packed = new ArrayList<>(saved);
        saved.forEach(tick -> keys.add(tick.key()));
    }

    void unpack(long time) {
        long order = -packed.size();
        for (SavedTick tick : packed) {
            queue.add(new Tick(tick.key(), time + tick.delay(), tick.priority(), order++, arrivals++));
        }
        packed.clear();
    }

    void schedule(SavedTick.Key key, long trigger, int priority, long order) {
        if (keys.add(key)) {
            queue.add(new Tick(key, trigger, priority, order, arrivals++));
        }
    }

    boolean has(SavedTick.Key key) {
        return keys.contains(key);
    }

    /** Null unless the first tick is due. */
    Tick dueHead(long time) {
        return !queue.isEmpty() && queue.first().trigger() <= time ? queue.first() : null;
    }

    void remove(Tick tick) {
        queue.remove(tick);
        keys.remove(tick.key());
    }

    List<Tick> matching(Predicate<Tick> test) {
        return queue.stream().filter(test).toList();
    }

    JsonObject save(long time) {
        List<Tick> live = new ArrayList<>(queue);
        live.sort(Comparator.comparingLong(Tick::order).thenComparingInt(Tick::serial));
        List<SavedTick> saved = new ArrayList<>(packed);
        JsonObject result = new JsonObject();
        for (int i = 0; i < live.size(); i++) {
            Tick tick = live.get(i);
            if (!result.has("open") && i + 1 < live.size() && live.get(i + 1).order() == tick.order()) {
                result.addProperty("open", saved.size());
            }
            saved.add(new SavedTick(tick.key(), (int) (tick.trigger() - time), tick.priority()));
        }
        result.add("ticks", Json.of(saved.stream().map(SavedTick::toJson).toList()));
        return result;
    }
}
