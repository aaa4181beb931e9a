// Adventure. README.md has the rules.
// Build and run: javac *.java && java Game sewer.game

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

public class Game {
    /** By name, in the order of the file. */
    private final Map<String, Room> rooms = new LinkedHashMap<>();

    Game(List<String> lines) {
        // TODO: add the rooms, and then the exits and the items.
    }

    boolean isValid() {
        // TODO: was every room that the map names declared, and does the start lead to the goal?
        return false;
    }

    void play() {
        // TODO: enter the start, and obey commands until the player wins or leaves.
    }

    public static void main(String[] args) {
        Game game = null;
        try {
            game = new Game(Files.readAllLines(Paths.get(args[0])));
        } catch (IOException missing) {
            System.out.println("file not found: " + args[0]);
        }
        if (game != null && game.isValid()) {
            System.out.println("This is a valid map.");
            game.play();
        } else {
            System.out.println("This is not a valid map.");
        }
        System.out.println("Goodbye!");
    }
}
