#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    long n = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    long sum = 0;

    long product = 1;
    for (long i = 1; i <= n; i++) sum += i, product *= i;
    printf("%ld\n", argv[1][0] == 's' ? sum : product);
    return 0;
}
