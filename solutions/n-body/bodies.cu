/* Gravity between all pairs of bodies. Each rank keeps its own bodies on its GPU. In a step, a copy of them
 * travels once round the ring of ranks, and pulls the bodies of each rank that it visits. It comes home last.
 */
#include "bodies.h"

#include "cuda_check.h"
#include "host_memory.h"

#include <stddef.h>

enum { BLOCK = 64 };

/* All that another body needs to know. It is aligned, so that its four floats are one load. */
typedef struct alignas(16) {
    float x, y, z, mass;
    int id;
} Point;

__device__ static float3 pull_on(Point own, const Point *sources, int count) {
    float3 pull = {0, 0, 0};
    for (int j = 0; j < count; j++) {
        Point other = sources[j];
        if (other.id == own.id) continue;
        float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        float squared = dx * dx + dy * dy + dz * dz, strength = other.mass / (squared * sqrtf(squared));
        pull.x += strength * dx, pull.y += strength * dy, pull.z += strength * dz;
    }
    return pull;
}

__global__ void feel_pulls(Point *points, float3 *velocities, int count, const Point *sources,
                           int source_count, float dt, bool is_last) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= count) return;
    float3 pull = pull_on(points[i], sources, source_count), v = velocities[i];
    velocities[i] = v = float3{v.x + dt * pull.x, v.y + dt * pull.y, v.z + dt * pull.z};
    if (is_last) points[i].x += dt * v.x, points[i].y += dt * v.y, points[i].z += dt * v.z;
}

static MPI_Datatype new_point_type(void) {
    int lengths[] = {4, 1};
    MPI_Aint offsets[] = {offsetof(Point, x), offsetof(Point, id)};
    MPI_Datatype types[] = {MPI_FLOAT, MPI_INT}, point_type;
    MPI_Datatype fields;
    MPI_Type_create_struct(2, lengths, offsets, types, &fields);
    MPI_Type_create_resized(fields, 0, sizeof(Point), &point_type);
    MPI_Type_free(&fields);
    MPI_Type_commit(&point_type);
    return point_type;
}

/* Sends `count` points to the next rank, and puts those of the one before in their place. Returns their
 * number. */
static int pass_on(Point *h_points, int count, int most, MPI_Datatype point_type, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    Point *h_arrived = HOST_ARRAY(Point, most);
    MPI_Status status;
    MPI_Sendrecv(h_points, count, point_type, (rank + 1) % ranks, 0, h_arrived, most, point_type,
                 (rank + ranks - 1) % ranks, 0, comm, &status);
    MPI_Get_count(&status, point_type, &count);
    for (int i = 0; i < count; i++) h_points[i] = h_arrived[i];
    free(h_arrived);
    return count;
}

void advance_bodies(Body *h_bodies, int count, int steps, float dt, MPI_Comm comm) {
    int rank, ranks, most, blocks = count / BLOCK + 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    MPI_Allreduce(&count, &most, 1, MPI_INT, MPI_MAX, comm);
    MPI_Datatype point_type = new_point_type();
    Point *h_points = HOST_ARRAY(Point, most), *d_points, *d_visitors;
    float3 *h_velocities = HOST_ARRAY(float3, count), *d_velocities;
    for (int i = 0; i < count; i++) {
        Body body = h_bodies[i];
        h_points[i] = Point{body.x, body.y, body.z, body.mass, rank * most + i};
        h_velocities[i] = float3{body.vx, body.vy, body.vz};
    }
    CUDA_CHECK(cudaMalloc(&d_points, count * sizeof(Point)));
    CUDA_CHECK(cudaMalloc(&d_visitors, most * sizeof(Point)));
    CUDA_CHECK(cudaMalloc(&d_velocities, count * sizeof(float3)));
    CUDA_CHECK(cudaMemcpy(d_points, h_points, count * sizeof(Point), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_velocities, h_velocities, count * sizeof(float3), cudaMemcpyHostToDevice));

    for (int step = 0; step < steps; step++) {
        for (int round = 1, held = count; round <= ranks; round++) {
            if (ranks > 1) held = pass_on(h_points, held, most, point_type, comm);
            bool is_home = round == ranks;
            CUDA_CHECK(cudaMemcpy(d_visitors, h_points, held * sizeof(Point), cudaMemcpyHostToDevice));
            feel_pulls<<<blocks, BLOCK>>>(d_points, d_velocities, count, d_visitors, held, dt, is_home);
            CUDA_CHECK(cudaGetLastError());
        }
        CUDA_CHECK(cudaMemcpy(h_points, d_points, count * sizeof(Point), cudaMemcpyDeviceToHost));
    }

    CUDA_CHECK(cudaMemcpy(h_velocities, d_velocities, count * sizeof(float3), cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++) {
        Point point = h_points[i];
        h_bodies[i] = Body{point.x,           point.y,           point.z,          point.mass,
                           h_velocities[i].x, h_velocities[i].y, h_velocities[i].z};
    }
    void *on_device[] = {d_velocities, d_visitors, d_points};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
    free(h_velocities);
    free(h_points);
    MPI_Type_free(&point_type);
}
