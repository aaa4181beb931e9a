/* A model-written sample, not a student's work. It reseeds rand from the clock for every puzzle. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_PUZZLES 1000
#define LINE_SIZE 100

int puzzles[MAX_PUZZLES][4];
int puzzle_count;

/* The two stacks are on the heap, with room for a whole line. */
int *values;
int value_count;
char *operators;
int operator_count;

void read_line(char *line) {
    if (fgets(line, LINE_SIZE, stdin) == NULL) exit(0);
    line[strcspn(line, "\n")] = '\0';
}

void choose_level(void) {
    char line[LINE_SIZE];
    const char *name = "easy.txt";
    printf("Choose your difficulty level: E for easy, M for medium, and H for hard (default is easy).\n");
    printf("Your choice --> ");
    read_line(line);
    if (line[0] == 'M') name = "medium.txt";
    if (line[0] == 'H') name = "hard.txt";

    FILE *file = fopen(name, "r");
    int p[4];
    if (file == NULL) exit(1);
    puzzle_count = 0;
    while (fscanf(file, "%d %d %d %d", &p[0], &p[1], &p[2], &p[3]) == 4) {
        memcpy(puzzles[puzzle_count++], p, sizeof p);
    }
    fclose(file);
}

int symbols_are_valid(const char *line) {
    return strspn(line, "0123456789+-*/() ") == strlen(line);
}

int uses_the_numbers(const char *line, const int *puzzle) {
    int unused[10] = {0};
    for (int i = 0; i < 4; i++) unused[puzzle[i]]++;
    for (int i = 0; line[i] != '\0'; i++) {
        if (isdigit(line[i])) unused[line[i] - '0']--;
    }
    for (int digit = 0; digit < 10; digit++) {
        if (unused[digit] != 0) return 0;
    }
    return 1;
}

int rank(char symbol) {
    if (symbol == '*' || symbol == '/') return 2;
    if (symbol == '+' || symbol == '-') return 1;
    return 0;
}

/* Carries out the operators on top of the stack that have at least this rank. */
void carry_out(int lowest) {
    while (operator_count > 0 && rank(operators[operator_count - 1]) >= lowest) {
        char symbol = operators[--operator_count];
        int right = values[--value_count];
        int left = values[--value_count];
        int result;
        if (symbol == '+') result = left + right;
        else if (symbol == '-') result = left - right;
        else if (symbol == '*') result = left * right;
        else result = left / right;
        printf("%d %c %d = %d.\n", left, symbol, right, result);
        values[value_count++] = result;
    }
}

void evaluate(const char *line) {
    value_count = 0;
    operator_count = 0;
    for (int i = 0; line[i] != '\0'; i++) {
        char symbol = line[i];
        if (isdigit(symbol)) {
            values[value_count++] = symbol - '0';
        } else if (symbol == '(') {
            operators[operator_count++] = symbol;
        } else if (symbol == ')') {
            carry_out(1);
            if (operator_count == 0) {
                printf("Error! Too many closing parentheses in the expression.\n\n");
                return;
            }
            operator_count--;
        } else if (symbol != ' ') {
            carry_out(rank(symbol));
            operators[operator_count++] = symbol;
        }
    }
    carry_out(1);
    if (value_count > 1) printf("Error! Too many values in the expression.\n\n");
    else if (values[0] == 24) printf("Well done! You are a math genius.\n\n");
    else printf("Sorry. Your solution did not evaluate to 24.\n\n");
}

/* Sets puzzles until an answer passes both checks. */
void play_round(void) {
    char line[LINE_SIZE];
    while (1) {
        srand(time(NULL));
        const int *puzzle = puzzles[rand() % puzzle_count];
        printf("The numbers to use are: %d, %d, %d, %d.\n", puzzle[0], puzzle[1], puzzle[2], puzzle[3]);
        printf("Enter your solution: ");
        read_line(line);
        if (!symbols_are_valid(line)) {
            printf("Error! Invalid symbol entered. Please try again.\n\n");
        } else if (!uses_the_numbers(line, puzzle)) {
            printf("Error! You must use all four numbers, and use each one only once. Please try again.\n\n");
        } else {
            evaluate(line);
            return;
        }
    }
}

int main(void) {
    char choice[LINE_SIZE];
    printf("Welcome to the game of TwentyFour Part Two!\n");
    printf("Use each of the four numbers shown exactly once, \n");
    printf("combining them somehow with the basic mathematical operators (+,-,*,/) \n");
    printf("to yield the value twenty-four.\n");
    values = malloc(LINE_SIZE * sizeof *values);
    operators = malloc(LINE_SIZE);
    if (values == NULL || operators == NULL) return 1;
    choose_level();
    do {
        play_round();
        printf("Enter: \t1 to play again,\n");
        printf("\t2 to change the difficulty level and then play again, or\n");
        printf("\t3 to exit the program.\n");
        printf("Your choice --> ");
        read_line(choice);
        if (choice[0] == '2') choose_level();
    } while (choice[0] != '3');
    printf("\nThanks for playing!\nExiting...\n");
    free(values);
    free(operators);
    return 0;
}
