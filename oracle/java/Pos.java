import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;

/** A block's position. Sums wrap. */
record Pos(int x, int y, int z) {
    /** A chunk's position, ordered by x and then z. */
    record Column(int x, int z) implements Comparable<Column> {
        static Column of(JsonElement pair) {
            return new Column(pair.getAsJsonArray().get(0).getAsInt(), pair.getAsJsonArray().get(1).getAsInt());
        }

        @Override
        public int compareTo(Column other) {
            return x != other.x ? Integer.compare(x, other.x) : Integer.compare(z, other.z);
        }
    }

    static Pos of(JsonObject object, String name) {
        JsonArray axes = object.getAsJsonArray(name);
        return new Pos(axes.get(0).getAsInt(), axes.get(1).getAsInt(), axes.get(2).getAsInt());
    }

    JsonElement toJson() {
        return Json.array(x, y, z);
    }

    Column chunk() {
        return new Column(x >> 4, z >> 4);
    }

    Pos plus(Pos offset) {
        return new Pos(x + offset.x, y + offset.y, z + offset.z);
    }

    boolean within(Pos min, Pos max) {
        return min.x <= x && x <= max.x && min.y <= y && y <= max.y && min.z <= z && z <= max.z;
    }
}
