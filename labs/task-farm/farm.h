/* The function that the driver calls, and farm.cu defines. */
#ifndef FARM_H
#define FARM_H

#include "c_linkage.h"

#include <math.h>
#include <mpi.h>

/* A pixel is the point whose real part is its column's, and whose imaginary part is its row's. */
typedef struct {
    int rows, columns, most_steps;
    const float *real, *imaginary; /* in host memory */
} View;

/* The steps of z = z^2 + c until z escapes, modulo 256. Use this very function: the least change in rounding
 * gives another picture. */
#ifdef __CUDACC__
__host__ __device__
#endif
    static inline unsigned char
    shade_of(float real, float imaginary, int most_steps) {
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < most_steps && fmaf(x, x, y * y) <= 4; steps++) {
        float next_x = fmaf(x, x, fmaf(-y, y, real));
        y = fmaf(x + x, y, imaginary);
        x = next_x;
    }
    return (unsigned char)steps;
}

/* Every rank of `comm` calls this with the same view. `rows` may be 0, and `columns` is at least 1. Sets each
 * pixel's shade in rank 0's h_shades, row after row. On the other ranks h_shades is NULL. The shades are
 * worked out on the GPUs, and the work is shared between the ranks, of which there may be only one. */
C_LINKAGE void draw_picture(unsigned char *h_shades, View view, MPI_Comm comm);

#endif
