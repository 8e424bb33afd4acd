import com.google.gson.JsonObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A level's scheduled ticks, driven by a script. Chunks are searched one by one, with no heap over them. */
final class Scheduler {
    private final Map<Pos.Column, TickQueue> chunks = new TreeMap<>();
    private final Deque<TickQueue.Tick> batch = new ArrayDeque<>();
    private final List<TickQueue.Tick> started = new ArrayList<>();
    private final Set<SavedTick.Key> batchKeys = new HashSet<>();
    private long nextOrder;

    private Scheduler() {}

    static JsonObject run(JsonObject request) {
        return Json.object("results", new Scheduler().steps(request));
    }

    private List<Object> steps(JsonObject script) {
        return Json.each(script, "steps", step -> step(step.getAsJsonObject()));
    }

    private Object step(JsonObject step) {
        switch (Json.string(step, "do")) {
            case "load" -> load(step);
            case "unpack" -> queue(column(step)).unpack(time(step));
            case "unload" -> chunks.remove(column(step));
            case "schedule" -> {
                SavedTick tick = SavedTick.of(step);
                queue(tick.key().pos().chunk())
                        .schedule(tick.key(), time(step) + tick.delay(), tick.priority(), nextOrder++);
            }
            case "clear" -> clear(box(step));
            case "copy" -> copy(box(step), Pos.of(step, "offset"));
            default -> {
                return stepWithResult(step);
            }
        }
        return null;
    }

    private Object stepWithResult(JsonObject step) {
        return switch (Json.string(step, "do")) {
            case "save" -> chunks.containsKey(column(step)) ? queue(column(step)).save(time(step)) : null;
            case "has" -> queue(Pos.of(step, "pos").chunk()).has(SavedTick.Key.of(step));
            case "will" -> will(SavedTick.Key.of(step));
            case "tick" -> tick(step);
            default -> throw new IllegalArgumentException("unknown step " + step);
        };
    }

    private static long time(JsonObject step) {
        return step.get("time").getAsLong();
    }

    private static Pos.Column column(JsonObject step) {
        return Pos.Column.of(step.get("chunk"));
    }

    private static Predicate<TickQueue.Tick> box(JsonObject step) {
        Pos min = Pos.of(step, "min");
        Pos max = Pos.of(step, "max");
        return tick -> tick.key().pos().within(min, max);
    }

    /** A chunk that is not loaded gets a queue that nothing keeps, so whatever goes into it is dropped. */
    private TickQueue queue(Pos.Column column) {
        return chunks.containsKey(column) ? chunks.get(column) : new TickQueue(List.of());
    }

    private void load(JsonObject step) {
        Pos.Column column = column(step);
        chunks.put(column, new TickQueue(Json.objects(step, "ticks").stream()
                .map(SavedTick::of).filter(tick -> tick.key().pos().chunk().equals(column)).toList()));
    }

    private boolean will(SavedTick.Key key) {
        if (batchKeys.isEmpty()) {
            batch.forEach(tick -> batchKeys.add(tick.key()));
        }
        return batchKeys.contains(key);
    }

    private void clear(Predicate<TickQueue.Tick> inBox) {
        for (TickQueue queue : chunks.values()) {
            queue.matching(inBox).forEach(queue::remove);
        }
        batch.removeIf(inBox);
        started.removeIf(inBox);
    }

    private void copy(Predicate<TickQueue.Tick> inBox, Pos offset) {
        List<TickQueue.Tick> gathered = new ArrayList<>();
        started.stream().filter(inBox).forEach(gathered::add);
        batch.stream().filter(inBox).forEach(gathered::add);
        chunks.values().forEach(queue -> gathered.addAll(queue.matching(inBox)));
        LongSummaryStatistics orders = gathered.stream().mapToLong(TickQueue.Tick::order).summaryStatistics();
        for (TickQueue.Tick tick : gathered) {
            SavedTick.Key key = new SavedTick.Key(tick.key().type(), tick.key().pos().plus(offset));
            long order = tick.order() - orders.getMin() + orders.getMax() + 1;
            queue(key.pos().chunk()).schedule(key, tick.trigger(), tick.priority(), order);
        }
    }

    private JsonObject tick(JsonObject step) {
        Map<Pos.Column, TickQueue> tickable = new TreeMap<>(chunks);
        if (Json.has(step, "tickable")) {
            tickable.keySet().retainAll(new HashSet<>(Json.each(step, "tickable", Pos.Column::of)));
        }
        Map<SavedTick.Key, JsonObject> callbacks = new HashMap<>();
        if (Json.has(step, "callbacks")) {
            Json.objects(step, "callbacks").forEach(callback -> callbacks.putIfAbsent(SavedTick.Key.of(callback), callback));
        }
        int open = collect(tickable.values(), time(step), step.get("cap").getAsLong());
        JsonObject result = Json.object("ran", runBatch(callbacks));
        if (open >= 0) {
            result.addProperty("open", open);
        }
        return result;
    }

    /** Fills the batch, and returns how many ticks came before the first tie, or -1 if there was none. */
    private int collect(Collection<TickQueue> queues, long time, long cap) {
        int open = -1;
        TickQueue current = null;
        while (batch.size() < cap) {
            List<TickQueue> least = leastDue(queues, time);
            if (least.isEmpty()) {
                break;
            }
            // Staying with a chunk through a tie is the game's rule; picking among tied chunks is not.
            boolean tied = false;
            if (!least.contains(current)) {
                current = least.get(0);
                tied = least.size() > 1;
            }
            TickQueue.Tick tick = current.dueHead(time);
            current.remove(tick);
            TickQueue.Tick next = current.dueHead(time);
            tied |= next != null && TickQueue.WITHIN_CHUNK.compare(tick, next) == 0;
            if (tied && open < 0) {
                open = batch.size();
            }
            batch.add(tick);
        }
        return open;
    }

    /** The queues whose due heads are the least, by priority and order. */
    private static List<TickQueue> leastDue(Collection<TickQueue> queues, long time) {
        List<TickQueue> least = new ArrayList<>();
        for (TickQueue queue : queues) {
            TickQueue.Tick head = queue.dueHead(time);
            if (head != null) {
                int comparison = least.isEmpty() ? 0 : TickQueue.ACROSS_CHUNKS.compare(head, least.get(0).dueHead(time));
                if (comparison < 0) {
                    least.clear();
                }
                if (comparison <= 0) {
                    least.add(queue);
                }
            }
        }
        return least;
    }

    private List<JsonObject> runBatch(Map<SavedTick.Key, JsonObject> callbacks) {
        List<JsonObject> ran = new ArrayList<>();
        while (!batch.isEmpty()) {
            TickQueue.Tick tick = batch.remove();
            batchKeys.remove(tick.key());
            started.add(tick);
            JsonObject entry = tick.key().toJson();
            if (callbacks.containsKey(tick.key())) {
                entry.add("results", Json.of(steps(callbacks.get(tick.key()))));
            }
            ran.add(entry);
        }
        started.clear();
        batchKeys.clear();
        return ran;
    }
}
