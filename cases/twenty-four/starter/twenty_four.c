// Twenty-four. README.md has the rules.
// Build: gcc -Wall twenty_four.c -o twenty_four

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WELCOME \
    "Welcome to the game of TwentyFour Part Two!\n" \
    "Use each of the four numbers shown exactly once, \n" \
    "combining them somehow with the basic mathematical operators (+,-,*,/) \n" \
    "to yield the value twenty-four.\n"
#define ASK_LEVEL \
    "Choose your difficulty level: E for easy, M for medium, and H for hard (default is easy).\n" \
    "Your choice --> "
#define ASK_SOLUTION "The numbers to use are: %d, %d, %d, %d.\nEnter your solution: "
#define INVALID_SYMBOL "Error! Invalid symbol entered. Please try again.\n\n"
#define WRONG_NUMBERS "Error! You must use all four numbers, and use each one only once. Please try again.\n\n"
#define STEP "%d %c %d = %d.\n"
#define TOO_MANY_CLOSING "Error! Too many closing parentheses in the expression.\n\n"
#define TOO_MANY_VALUES "Error! Too many values in the expression.\n\n"
#define WON "Well done! You are a math genius.\n\n"
#define LOST "Sorry. Your solution did not evaluate to 24.\n\n"
#define MENU \
    "Enter: \t1 to play again,\n" \
    "\t2 to change the difficulty level and then play again, or\n" \
    "\t3 to exit the program.\n" \
    "Your choice --> "
#define GOODBYE "\nThanks for playing!\nExiting...\n"

// A stack is a pointer to its top node, or NULL when it is empty. An int can hold an operator too.
struct node {
    int value;
    struct node *below;
};

void push(struct node **stack, int value) {
    // TODO: allocate a node for the value, and make it the top.
}

int pop(struct node **stack) {
    // TODO: take the top node off, release it, and return its value.
    return 0;
}

int main(void) {
    printf(WELCOME);
    // TODO: ask for the level and load its file. Then set puzzles and judge answers until the player leaves.
    printf(GOODBYE);
    return 0;
}
