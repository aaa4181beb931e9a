#include <ctype.h>
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *source = fopen(argv[1], "r"), *earlier = fopen("copy.txt", "r");
    fclose(earlier);
    FILE *copy = fopen("copy.txt", "w");
    for (int letter; (letter = getc(source)) != EOF;) putc(toupper(letter), copy);
    printf("[%s]\n", argv[2]);
    return argc != 3;
}
