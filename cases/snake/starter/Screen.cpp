#include "Screen.h"

#include <poll.h>
#include <unistd.h>

#include <cstdio>

namespace {

const int STATUS_ROW = ROWS + 3;
const int INSIDE = 2 * COLUMNS - 1;

// The terminal counts its rows and columns from 1.
void moveTo(int row, int column) { std::printf("\033[%d;%dH", row, column); }

void drawBoxRow(int row, const char *left, const char *middle, const char *right) {
    moveTo(row, 1);
    std::fputs(left, stdout);
    for (int i = 0; i < INSIDE; i++) std::fputs(middle, stdout);
    std::fputs(right, stdout);
}

void drawText(int row, const std::string &text) {
    moveTo(row, 1);
    std::printf("\033[K%s", text.c_str());
}

}  // namespace

Screen::Screen() : original() {
    tcgetattr(STDIN_FILENO, &original);
    termios raw = original;
    raw.c_lflag &= ~(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);

    std::fputs("\033[2J", stdout);
    drawBoxRow(1, "┌", "─", "┐");
    for (int row = 0; row < ROWS; row++) drawBoxRow(row + 2, "│", " ", "│");
    drawBoxRow(ROWS + 2, "└", "─", "┘");
}

Screen::~Screen() {
    moveTo(STATUS_ROW + 2, 1);
    std::fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSANOW, &original);
}

void Screen::drawCell(int row, int column, char glyph, int colour) {
    moveTo(row + 2, 2 * column + 2);
    if (colour == PLAIN) {
        std::putchar(glyph);
    } else {
        std::printf("\033[3%dm%c\033[m", colour, glyph);
    }
}

void Screen::drawStatus(const std::string &text) { drawText(STATUS_ROW, text); }

void Screen::drawUnderStatus(const std::string &text) { drawText(STATUS_ROW + 1, text); }

int Screen::readKey(bool timed) {
    moveTo(STATUS_ROW + 1, 1);
    std::fflush(stdout);
    pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    if (timed && poll(&keyboard, 1, 100) == 0) return TICK;
    unsigned char bytes[3];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count <= 0) return END_OF_INPUT;
    bool isArrow = count == 3 && bytes[0] == '\033' && bytes[2] >= 'A' && bytes[2] <= 'D';
    return isArrow ? UP + (bytes[2] - 'A') : bytes[0];
}
