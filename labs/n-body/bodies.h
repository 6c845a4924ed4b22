/* The function that the driver calls, and bodies.cu defines. */
#ifndef BODIES_H
#define BODIES_H

#include "c_linkage.h"

#include <mpi.h>

typedef struct {
    float x, y, z, mass;
    float vx, vy, vz;
} Body;

/* Every rank of `comm` calls this with its own `count` bodies, in host memory. The counts may differ, and may
 * be 0. Moves all the bodies on by `steps` steps, on the GPUs, and leaves each rank's own in h_bodies.
 *
 * A body is pulled by every other one, on any rank. If d is the vector to the other body, the pull is that
 * body's mass times d, over the cube of d's length. In a step, dt times the sum of its pulls is added to each
 * body's velocity, with all the positions as they were before the step. Then dt times the new velocity is
 * added to its position. No mass is over 1000, and no two bodies come nearer than 0.001. */
C_LINKAGE void advance_bodies(Body *h_bodies, int count, int steps, float dt, MPI_Comm comm);

#endif
