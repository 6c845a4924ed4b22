// A size of -1 elements is enormous, and nobody tests the result.
// SAYS: malloc could not give
#include "../case.h"
int main(int argc, char **argv) {
    int *items = malloc((argc - 2) * sizeof *items); // ALSO:
    items[0] = argv != NULL; // BUG: invalid-pointer
    return answer(items[0]);
}
