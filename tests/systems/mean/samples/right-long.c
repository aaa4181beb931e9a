#include <stdio.h>

int main(void) {
    int count;
    long value, billionths = 0;
    printf("How many? ");
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        printf("Número %d: ", i + 1);
        scanf("%ld", &value);
        billionths += value * 1000000000L;
    }
    if (count == 0) puts("None");
    else printf("Mean: %.2f\n", billionths / 1e9 / count);
    return 0;
}
