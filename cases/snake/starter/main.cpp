// Snake. README.md has the rules.
// Build: g++ -Wall *.cpp -o snake

#include <string>

#include "Candy.h"
#include "Screen.h"
#include "Snake.h"

int main() {
    Screen screen;
    Snake snake;
    CandyMaker maker;
    Candy candy = maker.make(snake);
    snake.draw(screen);
    candy.draw(screen);

    bool timed = false;
    bool over = false;
    while (!over) {
        screen.drawStatus("Length: " + std::to_string(snake.length()) + ".");
        int key = screen.readKey(timed);
        over = key == 'q' || key == END_OF_INPUT;
        // TODO: obey the key. Then crash, or step and perhaps eat, and bring the screen up to date.
    }
}
