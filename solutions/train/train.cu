/* Data-parallel training. Every rank has the whole network, and works out the gradient for its share of a
 * batch. NCCL adds up the gradients, so that all ranks take the same step. */
#include "train.h"

#include "cuda_check.h"

#include <nccl.h>

enum { ROOT = 0, BLOCK = 64 };

#define NCCL_CHECK(call) ((call) == ncclSuccess ? 0 : MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE))
#define THREAD ((int)(blockIdx.x * BLOCK + threadIdx.x))

/* Swapping the two strides transposes it. */
typedef struct {
    const float *first;
    int down, across;
} Matrix;

__global__ void product(float *out, Matrix a, Matrix b, int rows, int columns, int depth) {
    int row = THREAD / columns, column = THREAD % columns;
    if (row >= rows) return;
    float sum = 0;
    for (int i = 0; i < depth; i++)
        sum += a.first[row * a.down + i * a.across] * b.first[i * b.down + column * b.across];
    out[THREAD] = sum;
}

__global__ void activate(float *hidden, int count) {
    if (THREAD < count) hidden[THREAD] = tanhf(hidden[THREAD]);
}

/* Turns an example's scores into the gradient of its loss: the softmax, less 1 at the true class. */
__global__ void blame_scores(float *scores, const float *examples, int inputs, int count) {
    if (THREAD >= count) return;
    float *own = scores + THREAD * CLASSES, most = own[0], total = 0;
    int truth = examples[THREAD * (inputs + 1) + inputs];
    for (int c = 1; c < CLASSES; c++) most = fmaxf(most, own[c]);
    for (int c = 0; c < CLASSES; c++) total += own[c] = expf(own[c] - most);
    for (int c = 0; c < CLASSES; c++) own[c] = own[c] / total - (c == truth);
}

__global__ void blame_hidden(float *blames, const float *hidden, int count) {
    if (THREAD < count) blames[THREAD] *= 1 - hidden[THREAD] * hidden[THREAD];
}

__global__ void descend(float *weights, const float *gradient, float step_size, int count) {
    if (THREAD < count) weights[THREAD] -= step_size * gradient[THREAD];
}

static int blocks_for(int n) { return (n + BLOCK - 1) / BLOCK; }

/* The sum of the gradients of n examples. */
static void find_gradient(float *d_gradient, const float *d_weights, const float *d_examples, int n,
                          int inputs, float *d_space, cudaStream_t stream) {
    float *d_hidden = d_space, *d_blames = d_hidden + n * HIDDEN, *d_scores = d_blames + n * HIDDEN;
    const float *d_upper = d_weights + HIDDEN * inputs;
    auto multiply = [=](float *d_out, Matrix a, Matrix b, int rows, int columns, int depth) {
        product<<<blocks_for(rows * columns), BLOCK, 0, stream>>>(d_out, a, b, rows, columns, depth);
    };
    multiply(d_hidden, {d_examples, inputs + 1, 1}, {d_weights, 1, inputs}, n, HIDDEN, inputs);
    activate<<<blocks_for(n * HIDDEN), BLOCK, 0, stream>>>(d_hidden, n * HIDDEN);
    multiply(d_scores, {d_hidden, HIDDEN, 1}, {d_upper, 1, HIDDEN}, n, CLASSES, HIDDEN);
    blame_scores<<<blocks_for(n), BLOCK, 0, stream>>>(d_scores, d_examples, inputs, n);
    multiply(d_blames, {d_scores, CLASSES, 1}, {d_upper, HIDDEN, 1}, n, HIDDEN, CLASSES);
    blame_hidden<<<blocks_for(n * HIDDEN), BLOCK, 0, stream>>>(d_blames, d_hidden, n * HIDDEN);
    multiply(d_gradient, {d_blames, 1, HIDDEN}, {d_examples, inputs + 1, 1}, HIDDEN, inputs, n);
    multiply(d_gradient + HIDDEN * inputs, {d_scores, 1, CLASSES}, {d_hidden, HIDDEN, 1}, CLASSES, HIDDEN, n);
}

/* Rank 0 gives `count` numbers to each rank, itself included. */
static void deal(const float *d_batch, float *d_share, int count, int rank, int ranks, ncclComm_t gpus,
                 cudaStream_t stream) {
    NCCL_CHECK(ncclGroupStart());
    for (int to = 0; rank == ROOT && to < ranks; to++)
        NCCL_CHECK(ncclSend(d_batch + to * count, count, ncclFloat, to, gpus, stream));
    NCCL_CHECK(ncclRecv(d_share, count, ncclFloat, ROOT, gpus, stream));
    NCCL_CHECK(ncclGroupEnd());
}

/* A copy of h_numbers, or only room if that is NULL. */
static float *device_floats(const float *h_numbers, size_t count, cudaStream_t stream) {
    float *d_numbers;
    CUDA_CHECK(cudaMalloc(&d_numbers, count * sizeof(float)));
    if (h_numbers)
        CUDA_CHECK(
            cudaMemcpyAsync(d_numbers, h_numbers, count * sizeof(float), cudaMemcpyHostToDevice, stream));
    return d_numbers;
}

void train(float *h_weights, const float *h_examples, Schedule schedule, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    ncclUniqueId id;
    ncclComm_t gpus;
    if (rank == ROOT) NCCL_CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, ROOT, comm);
    NCCL_CHECK(ncclCommInitRank(&gpus, ranks, id, rank));
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    int inputs = schedule.inputs, count = HIDDEN * (inputs + CLASSES), share = schedule.batch / ranks;
    size_t batch_floats = (size_t)schedule.batch * (inputs + 1);
    float *d_examples =
        rank == ROOT ? device_floats(h_examples, schedule.batches * batch_floats, stream) : NULL;
    float *d_share = device_floats(NULL, share * (inputs + 1), stream);
    float *d_space = device_floats(NULL, share * (2 * HIDDEN + CLASSES), stream);
    float *d_weights = device_floats(h_weights, count, stream),
          *d_gradient = device_floats(NULL, count, stream);
    NCCL_CHECK(ncclBroadcast(d_weights, d_weights, count, ncclFloat, ROOT, gpus, stream));

    float step_size = schedule.rate / schedule.batch;
    for (int step = 0; step < schedule.steps; step++) {
        const float *d_batch = rank == ROOT ? d_examples + step % schedule.batches * batch_floats : NULL;
        deal(d_batch, d_share, share * (inputs + 1), rank, ranks, gpus, stream);
        find_gradient(d_gradient, d_weights, d_share, share, inputs, d_space, stream);
        NCCL_CHECK(ncclAllReduce(d_gradient, d_gradient, count, ncclFloat, ncclSum, gpus, stream));
        descend<<<blocks_for(count), BLOCK, 0, stream>>>(d_weights, d_gradient, step_size, count);
        CUDA_CHECK(cudaGetLastError());
    }

    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(h_weights, d_weights, count * sizeof(float), cudaMemcpyDeviceToHost));
    float *on_device[] = {d_gradient, d_weights, d_space, d_share, d_examples};
    for (float *d_numbers : on_device) CUDA_CHECK(cudaFree(d_numbers));
    CUDA_CHECK(cudaStreamDestroy(stream));
    NCCL_CHECK(ncclCommDestroy(gpus));
}
