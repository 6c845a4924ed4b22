/* For drivers of labs in which each rank should have a GPU to itself. */
#ifndef COMMON_OWN_DEVICE_H
#define COMMON_OWN_DEVICE_H

#include "cuda_check.h"

/* The ranks of a node take its GPUs in turn. Every rank must call this. */
static inline void use_own_device(void) {
    MPI_Comm node;
    int rank_in_node = 0, devices = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_in_node);
    MPI_Comm_free(&node);
    CUDA_CHECK(cudaGetDeviceCount(&devices));
    CUDA_CHECK(cudaSetDevice(rank_in_node % devices));
}

#endif
