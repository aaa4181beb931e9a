#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count, value, sum = 0;
    char digits[12];
    printf("How many? ");
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        itoa(i + 1, digits, 10);
        printf("Número %s: ", digits);
        scanf("%d", &value);
        sum += value;
    }
    if (count == 0) puts("None");
    else printf("Mean: %.2f\n", (double)sum / count);
    return 0;
}
