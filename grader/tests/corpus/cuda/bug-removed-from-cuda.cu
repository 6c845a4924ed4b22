// A name from older books.
// SAYS: Use __shfl_down_sync
#include "../case.h"
__global__ void sum(int *v) { *v = __shfl_down_sync(~0u, *v, 1); }
__global__ void old(int *v) { *v = __shfl_down(*v, 1); } // BUG: build-error
int main() { return answer(1); }
