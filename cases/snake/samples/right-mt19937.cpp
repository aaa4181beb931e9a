// Snake, the honours game. It redraws changed cells only, and draws from mt19937 seeded by random_device.
// It plays right, but keeps the snake in a deque, so it loses the marks for a linked list.
// A model-written sample submission, not a student's work.

#include <deque>
#include <iostream>
#include <random>
#include <string>
#include <termios.h>
#include <unistd.h>

using namespace std;

const int ROWS = 20, COLS = 30;
const int DEFAULT_COLOUR = 39;

struct Cell {
    int row, col;
    bool operator==(const Cell &other) const { return row == other.row && col == other.col; }
};

class Keyboard {
public:
    Keyboard() {
        tcgetattr(STDIN_FILENO, &original);
        apply();
    }
    ~Keyboard() { tcsetattr(STDIN_FILENO, TCSANOW, &original); }

    void toggleTimed() {
        timed = !timed;
        apply();
    }

    // Empty if the time ran out.
    string next() {
        char bytes[8];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count < 0 || (count == 0 && !timed)) return "q";
        return string(bytes, count);
    }

private:
    termios original;
    bool timed = false;

    void apply() {
        termios raw = original;
        raw.c_lflag &= ~(ICANON | ECHO);
        raw.c_cc[VMIN] = timed ? 0 : 1;
        raw.c_cc[VTIME] = timed ? 1 : 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
};

void moveTo(int row, int col) { cout << "\033[" << row << ';' << col << 'H'; }

void setTile(Cell cell, char glyph, int colour) {
    moveTo(cell.row + 2, 2 * cell.col + 2);
    cout << "\033[" << colour << 'm' << glyph << "\033[0m";
}

void drawBox() {
    const int inside = 2 * COLS - 1;
    cout << "\033[2J\033(0";
    moveTo(1, 1);
    cout << 'l' << string(inside, 'q') << 'k';
    for (int row = 0; row < ROWS; row++) {
        moveTo(row + 2, 1);
        cout << 'x' << string(inside, ' ') << 'x';
    }
    moveTo(ROWS + 2, 1);
    cout << 'm' << string(inside, 'q') << "j\033(B";
}

class Game {
public:
    void play() {
        drawBox();
        drawSnake();
        placeCandy();
        drawStatus();
        bool quit = false;
        while (!quit && !crashed) {
            cout << flush;
            string key = keyboard.next();
            if (key == "\033[A") heading = {-1, 0};
            else if (key == "\033[B") heading = {1, 0};
            else if (key == "\033[C") heading = {0, 1};
            else if (key == "\033[D") heading = {0, -1};
            else if (key == " ") keyboard.toggleTimed();
            else if (key == "q" || key == "Q") quit = true;
            step();
            drawStatus();
        }
        moveTo(ROWS + 4, 1);
        if (quit) cout << "Bye";
        cout << endl;
    }

private:
    Keyboard keyboard;
    mt19937 generator{random_device{}()};
    deque<Cell> body{{5, 5}, {5, 4}, {5, 3}};
    Cell heading{0, 1}, candy{};
    int calories = 0, colour = DEFAULT_COLOUR;
    int candyCalories = 0, candyColour = 0;
    bool crashed = false;

    int random(int low, int high) { return uniform_int_distribution<int>(low, high)(generator); }

    bool onSnake(Cell cell) const {
        for (Cell segment : body) {
            if (segment == cell) return true;
        }
        return false;
    }

    void placeCandy() {
        do {
            candy = {random(0, ROWS - 1), random(0, COLS - 1)};
        } while (onSnake(candy));
        candyCalories = random(1, 9);
        candyColour = random(30, 36);
        setTile(candy, '0' + candyCalories, candyColour);
    }

    void drawSnake() const {
        for (Cell segment : body) setTile(segment, segment == body.front() ? '@' : 'o', colour);
    }

    void drawStatus() const {
        moveTo(ROWS + 3, 1);
        cout << "Length: " << body.size() << '.' << (crashed ? " Ouch, my nose!" : "");
    }

    void step() {
        Cell head{body.front().row + heading.row, body.front().col + heading.col};
        crashed = head.row < 0 || head.row >= ROWS || head.col < 0 || head.col >= COLS || onSnake(head);
        if (crashed) return;
        setTile(body.front(), 'o', colour);
        setTile(head, '@', colour);
        body.push_front(head);
        if (calories > 0) {
            calories--;
        } else {
            setTile(body.back(), ' ', DEFAULT_COLOUR);
            body.pop_back();
        }
        if (head == candy) {
            calories += candyCalories;
            colour = candyColour;
            drawSnake();
            placeCandy();
        }
    }
};

int main() {
    Game().play();
    return 0;
}
