// A tile of two warps keeps its state in the shared memory that the card reserves.
#include "../case.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void sums(int *out) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int sum = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    out[blockIdx.x * 128 + threadIdx.x] = cg::reduce(tile, sum, cg::greater<int>());
}
int main() {
    int *out = device_filled(256, 0);
    sums<<<2, 128>>>(out);
    return answer(device_value(out) == 63 * 32 && device_value(out + 255) == (64 + 127) * 32);
}
