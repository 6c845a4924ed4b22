// A kernel waits for a flag that the host sets after the launch. A copy, a second kernel, a host function and an
// event are queued behind it, while another stream runs on.
#include <stdio.h>

enum { N = 128 };

__global__ void wait_then_fill(volatile int *go, int *out) {
    __shared__ int value;
    if (threadIdx.x == 0) {
        while (!*go) {
        }
        value = *go;
    }
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void add(int *to, const int *from) { to[threadIdx.x] += from[threadIdx.x]; }

static void CUDART_CB double_first(void *numbers) { *(int *)numbers *= 2; }

int main(void) {
    int *go, *h_out, *d_out, *d_extra, *d_other, extra[N], other = 0;
    cudaStream_t held, free_running;
    cudaEvent_t begun, ended;
    cudaMallocHost(&go, sizeof(int));
    cudaMallocHost(&h_out, N * sizeof(int));
    cudaMalloc(&d_out, N * sizeof(int));
    cudaMalloc(&d_extra, N * sizeof(int));
    cudaMalloc(&d_other, 2 * sizeof(int));
    cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking);
    cudaEventCreate(&begun);
    cudaEventCreate(&ended);
    cudaMemsetAsync(d_other, 1, 2 * sizeof(int), free_running);
    add<<<1, 1, 0, free_running>>>(d_other, d_other + 1); // a GPU loads a kernel at its first launch, and waits
    *go = 0;
    for (int i = 0; i < N; i++) extra[i] = i;

    cudaEventRecord(begun, held);
    wait_then_fill<<<2, N / 2, 0, held>>>(go, d_out);
    cudaMemcpyAsync(d_extra, extra, sizeof extra, cudaMemcpyHostToDevice, held);
    for (int i = 0; i < N; i++) extra[i] = -1; // pageable memory has been staged
    add<<<1, N, 0, held>>>(d_out, d_extra);
    cudaMemcpyAsync(h_out, d_out, N * sizeof(int), cudaMemcpyDeviceToHost, held);
    cudaLaunchHostFunc(held, double_first, h_out);
    cudaEventRecord(ended, held);

    add<<<1, 1, 0, free_running>>>(d_other, d_other + 1);
    cudaMemcpyAsync(&other, d_other, sizeof(int), cudaMemcpyDeviceToHost, free_running);
    cudaStreamSynchronize(free_running);
    bool right = other == 0x03030303;
    for (int asked = 0; asked < 3; asked++) right &= cudaEventQuery(ended) == cudaErrorNotReady;

    *(volatile int *)go = 7;
    cudaEventSynchronize(ended);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, begun, ended);
    right &= milliseconds > 0.015f && h_out[0] == 14;
    for (int i = 1; i < N; i++) right &= h_out[i] == 7 + i;
    puts(right ? "answer right" : "answer wrong");
}
