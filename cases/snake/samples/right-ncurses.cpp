// Snake, the honours game, drawn with ncurses. It seeds rand once, from the clock.
// It plays right, but has no class and no linked list, so it loses the marks for both.
// A model-written sample submission, not a student's work.

#include <cstdlib>
#include <ctime>
#include <ncurses.h>

const int HEIGHT = 20, WIDTH = 30;

// How many more steps each cell stays part of the snake; 0 if it is empty.
int life[HEIGHT][WIDTH];
int headRow = 5, headCol = 5, length = 3, pair = 0;
int candyRow, candyCol, candyCalories, candyPair;

void newCandy() {
    do {
        candyRow = rand() % HEIGHT;
        candyCol = rand() % WIDTH;
    } while (life[candyRow][candyCol] > 0);
    candyCalories = rand() % 9 + 1;
    candyPair = rand() % 7 + 1;
}

// Curses works out which cells have changed.
void draw(WINDOW *screen, WINDOW *board, bool crashed) {
    werase(board);
    box(board, 0, 0);
    for (int row = 0; row < HEIGHT; row++) {
        for (int col = 0; col < WIDTH; col++) {
            char glyph = row == headRow && col == headCol ? '@' : 'o';
            if (life[row][col] > 0) mvwaddch(board, row + 1, 2 * col + 1, glyph | COLOR_PAIR(pair));
        }
    }
    mvwaddch(board, candyRow + 1, 2 * candyCol + 1, ('0' + candyCalories) | COLOR_PAIR(candyPair));
    mvwprintw(screen, HEIGHT + 2, 0, "Length: %d.%s", length, crashed ? " Ouch, my nose!" : "");
    touchwin(screen);
    wrefresh(screen);
}

int main() {
    srand(time(nullptr));
    initscr();
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    curs_set(0);
    start_color();
    for (int colour = COLOR_BLACK; colour <= COLOR_CYAN; colour++) {
        init_pair(colour + 1, colour, colour == COLOR_BLACK ? COLOR_WHITE : COLOR_BLACK);
    }
    WINDOW *board = subwin(stdscr, HEIGHT + 2, 2 * WIDTH + 1, 0, 0);

    for (int i = 0; i < length; i++) life[headRow][headCol - i] = length - i;
    newCandy();
    int down = 0, right = 1, calories = 0;
    bool timed = false, quit = false, crashed = false;
    draw(stdscr, board, crashed);

    while (!quit && !crashed) {
        timeout(timed ? 100 : -1);
        switch (getch()) {
            case KEY_UP: down = -1, right = 0; break;
            case KEY_DOWN: down = 1, right = 0; break;
            case KEY_LEFT: down = 0, right = -1; break;
            case KEY_RIGHT: down = 0, right = 1; break;
            case ' ': timed = !timed; break;
            case 'q':
            case 'Q':
                mvaddstr(HEIGHT + 3, 0, "Bye");
                quit = true;
        }

        int row = headRow + down, col = headCol + right;
        crashed = row < 0 || row >= HEIGHT || col < 0 || col >= WIDTH || life[row][col] > 0;
        if (!crashed) {
            if (calories > 0) {
                calories--;
                length++;
            } else {
                for (auto &cells : life) {
                    for (int &steps : cells) steps -= steps > 0;
                }
            }
            headRow = row;
            headCol = col;
            life[row][col] = length;
            if (row == candyRow && col == candyCol) {
                calories += candyCalories;
                pair = candyPair;
                newCandy();
            }
        }
        draw(stdscr, board, crashed);
    }
    endwin();
    return 0;
}
