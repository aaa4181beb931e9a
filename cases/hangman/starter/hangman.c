/*
 * Name:
 * Course:
 * Section:
 * Title:
 * Date:
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_WORDS 1000
#define WORD_SIZE 30
#define MAX_MISSES 5

/* Fills words from the named file and returns how many there are, or 0 if the file cannot be read. */
int read_words(const char *file_name, char words[MAX_WORDS][WORD_SIZE]) {
    FILE *file = fopen(file_name, "r");
    if (file == NULL) return 0;
    int promised = 0;
    int count = 0;
    if (fscanf(file, "%d", &promised) == 1) {
        while (count < promised && count < MAX_WORDS && fscanf(file, "%29s", words[count]) == 1) count++;
    }
    fclose(file);
    return count;
}

int main(void) {
    char file_name[81];
    char words[MAX_WORDS][WORD_SIZE];

    printf("What file stores the puzzle words?\n");
    if (scanf("%80s", file_name) != 1) return 1;
    int count = read_words(file_name, words);
    if (count == 0) {
        printf("I found no words in %s.\n", file_name);
        return 1;
    }

    /* TODO: ask whether to play, and play a round on a random word for as long as the answer is yes. */

    printf("Thanks for playing!\n");
    return 0;
}
