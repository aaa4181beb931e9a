#pragma once

#include <termios.h>

#include <string>

const int ROWS = 20;
const int COLUMNS = 30;

// A colour is from 0 (black) to 6 (cyan), or this.
const int PLAIN = -1;

// What readKey returns besides characters.
enum Key { UP = 256, DOWN, RIGHT, LEFT, TICK, END_OF_INPUT };

// The terminal, for as long as the game lasts. This class is finished.
class Screen {
public:
    // Makes keys arrive at once and unechoed, and draws the empty box.
    Screen();
    // Puts the terminal back as it was.
    ~Screen();
    Screen(const Screen &) = delete;
    Screen &operator=(const Screen &) = delete;

    // Rows and columns are the board's, from 0. Draw a space to empty a cell.
    void drawCell(int row, int column, char glyph, int colour = PLAIN);
    void drawStatus(const std::string &text);
    void drawUnderStatus(const std::string &text);

    // Shows all that was drawn, and waits for a key. If timed, a tenth of a second with no key is a TICK.
    int readKey(bool timed);

private:
    termios original;
};
