/* All-pairs gravity, at 13 instructions a pair. What changed from the plain version:
 *
 * 1. A body that pulls is one float4, and a block shares a tile of them in shared memory.
 * 2. One reciprocal square root takes the place of a square root and a division.
 * 3. A tiny number is added to each squared distance. A body's pull on itself is then 0, and needs no test.
 * 4. A thread has four bodies, so each number that it loads serves four times. To keep enough blocks,
 *    the bodies that pull are shared out between several.
 * 5. The next block travels round the ring while the kernel works on this one. */
#include "bodies.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { BLOCK = 128, OWN = 4 /* bodies of a thread */, PARTS = 64 };
#define TINY 1e-18f

/* rsqrtf spends three more instructions on numbers far smaller than TINY. */
__device__ static float reciprocal_root(float value) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}

/* `sources` are x, y, z and the mass. */
__global__ void __launch_bounds__(BLOCK)
    kick(Body *bodies, int count, const float4 *__restrict__ sources, int source_count, float dt) {
    __shared__ float4 tile[BLOCK];
    int first = blockIdx.x * BLOCK * OWN + threadIdx.x;
    float3 at[OWN], pull[OWN] = {};
    for (int i = 0; i < OWN; i++) {
        const Body *body = &bodies[min(first + i * BLOCK, count - 1)];
        at[i] = float3{body->x, body->y, body->z};
    }
    for (int start = blockIdx.y * BLOCK; start < source_count; start += gridDim.y * BLOCK) {
        int next = start + threadIdx.x;
        tile[threadIdx.x] = next < source_count ? sources[next] : float4{};
        __syncthreads();
#pragma unroll 16
        for (int j = 0; j < BLOCK; j++)
            for (int i = 0; i < OWN; i++) {
                float dx = tile[j].x - at[i].x, dy = tile[j].y - at[i].y, dz = tile[j].z - at[i].z;
                float nearness = reciprocal_root(fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, TINY))));
                float strength = tile[j].w * nearness * (nearness * nearness);
                pull[i].x += strength * dx, pull[i].y += strength * dy, pull[i].z += strength * dz;
            }
        __syncthreads();
    }
    for (int i = 0; i < OWN; i++) {
        if (first + i * BLOCK >= count) break;
        atomicAdd(&bodies[first + i * BLOCK].vx, dt * pull[i].x);
        atomicAdd(&bodies[first + i * BLOCK].vy, dt * pull[i].y);
        atomicAdd(&bodies[first + i * BLOCK].vz, dt * pull[i].z);
    }
}

/* Also notes the new positions, for the next step. */
__global__ void drift(Body *bodies, int count, float dt, float4 *sources) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= count) return;
    Body *body = &bodies[i];
    body->x += dt * body->vx, body->y += dt * body->vy, body->z += dt * body->vz;
    sources[i] = float4{body->x, body->y, body->z, body->mass};
}

/* Returns how many bodies have come. */
static int pass_on(float4 *h_sources, int count, float4 *h_spare, int most, MPI_Comm comm) {
    int rank, ranks, floats;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    MPI_Status status;
    MPI_Sendrecv(h_sources, 4 * count, MPI_FLOAT, (rank + 1) % ranks, 0, h_spare, 4 * most, MPI_FLOAT,
                 (rank + ranks - 1) % ranks, 0, comm, &status);
    MPI_Get_count(&status, MPI_FLOAT, &floats);
    return floats / 4;
}

void advance_bodies(Body *h_bodies, int count, int steps, float dt, MPI_Comm comm) {
    int ranks, most, blocks = count / BLOCK + 1, kick_blocks = (count + BLOCK * OWN - 1) / (BLOCK * OWN);
    MPI_Comm_size(comm, &ranks);
    MPI_Allreduce(&count, &most, 1, MPI_INT, MPI_MAX, comm);
    float4 *h_both[] = {HOST_ARRAY(float4, most), HOST_ARRAY(float4, most)}, *d_sources;
    Body *d_bodies;
    CUDA_CHECK(cudaMalloc(&d_bodies, count * sizeof(Body)));
    CUDA_CHECK(cudaMalloc(&d_sources, most * sizeof(float4)));
    CUDA_CHECK(cudaMemcpy(d_bodies, h_bodies, count * sizeof(Body), cudaMemcpyHostToDevice));
    drift<<<blocks, BLOCK>>>(d_bodies, count, 0, d_sources);

    for (int step = 0; step < steps; step++) {
        if (ranks > 1)
            CUDA_CHECK(cudaMemcpy(h_both[0], d_sources, count * sizeof(float4), cudaMemcpyDeviceToHost));
        for (int round = 0, held = count; round < ranks; round++) {
            dim3 grid(kick_blocks, min(held / BLOCK + 1, (int)PARTS));
            if (count > 0) kick<<<grid, BLOCK>>>(d_bodies, count, d_sources, held, dt);
            if (round == ranks - 1) break;
            float4 *h_next = h_both[1 - round % 2];
            held = pass_on(h_both[round % 2], held, h_next, most, comm);
            CUDA_CHECK(cudaMemcpy(d_sources, h_next, held * sizeof(float4), cudaMemcpyHostToDevice));
        }
        drift<<<blocks, BLOCK>>>(d_bodies, count, dt, d_sources);
        CUDA_CHECK(cudaGetLastError());
    }

    CUDA_CHECK(cudaMemcpy(h_bodies, d_bodies, count * sizeof(Body), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_sources));
    CUDA_CHECK(cudaFree(d_bodies));
    free(h_both[1]);
    free(h_both[0]);
}
