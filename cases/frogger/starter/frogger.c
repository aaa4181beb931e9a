// Frogger. README.md has the rules.
// Build: gcc -Wall frogger.c -o frogger

#include <stdbool.h>
#include <stdio.h>

#define SIZE 9

enum ground { WATER, LILYPAD, BANK, TURTLE, LOG };

// One square of the board. Stage 3 needs more fields, for bugs.
struct tile {
    enum ground ground;
    bool has_frog;
};

char glyph_of(struct tile tile) {
    if (tile.has_frog) return 'F';
    // TODO (stages 3 and 4): a bug hides the ground under it.
    switch (tile.ground) {
    case LILYPAD: return 'o';
    case BANK: return 'x';
    case TURTLE: return 'T';
    case LOG: return 'L';
    default: return '~';
    }
}

void print_board(struct tile board[SIZE][SIZE]) {
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            printf("%c ", glyph_of(board[row][column]));
        }
        printf("\n");
    }
}

int main(void) {
    // Every tile starts as water with no frog.
    struct tile board[SIZE][SIZE] = {0};
    // TODO (stage 1): lay out the lilypads and the bank, and place the frog.

    printf("Welcome to CSE Frogger!\n");
    printf("How many turtles? ");
    // TODO (stage 1): read the count and the pairs, and place the turtles.

    printf("Game Started\n");
    print_board(board);

    // TODO (stage 1): until the input ends, prompt, read a command, carry it out and print the board.
    printf("Enter command: ");

    printf("Thank you for playing CSE Frogger!\n");
    return 0;
}
