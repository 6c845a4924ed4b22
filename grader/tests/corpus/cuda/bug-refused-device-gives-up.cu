// The error is seen, and the program cannot go on.
#include "../case.h"
int main() {
    if (cudaSetDevice(3) != cudaSuccess) return 1; // BUG: cuda-error
    return answer(1);
}
