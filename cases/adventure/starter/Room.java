import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

class Room {
    final String description;
    /** Where each direction leads. */
    final Map<String, Room> exits = new HashMap<>();
    /** In the order in which they came to be here. */
    final List<Item> items = new ArrayList<>();

    Room(String description) {
        this.description = description;
    }

    void describe() {
        // TODO: print the description, and a line for each item.
    }
}
