// SAYS: write past the end of the array 'squares'
#include "../case.h"
int main(int argc, char **argv) {
    int n = 7 + argc, *squares = malloc(n * sizeof(int)); // ALSO:
    for (int i = 0; i <= n; i++) squares[i] = i * i;      // BUG: out-of-bounds
    return answer(squares[n - 1] == 49);
}
