// Nothing looks at the error.
#include "../case.h"
int main() {
    cudaSetDevice(3); // BUG: cuda-error
    return answer(device_value(device_filled(1, 7)) == 7);
}
