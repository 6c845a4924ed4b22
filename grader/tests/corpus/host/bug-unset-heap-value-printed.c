// A histogram from malloc is counted into without being zeroed.
#include "../case.h"
int main(void) {
    int *bins = malloc(4 * sizeof *bins);
    for (int i = 0; i < 20; i++) bins[i % 4]++;
    printf("%d\n", bins[0]); // BUG: uninitialized
    return answer(bins[0] == 5);
}
