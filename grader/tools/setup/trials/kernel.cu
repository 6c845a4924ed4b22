/* nvcc reads the C library's math.h even for this, which is where a toolkit and a newer system disagree. */
__global__ void nothing(void) {}

int main(void) {
    nothing<<<1, 1>>>();
    return 0;
}
