#include <ctype.h>
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *source = fopen(argv[1], "r"), *draft = fopen("draft.txt", "w");
    fclose(fopen("copy.txt", "w"));
    for (int letter; (letter = getc(source)) != EOF;) putc(toupper(letter), draft);
    fclose(draft);
    rename("draft.txt", "copy.txt");
    printf("[%s]\n", argv[2]);
    return argc != 3;
}
