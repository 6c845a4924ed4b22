/* The function that the driver calls, and sum.cu defines. */
#ifndef SUM_H
#define SUM_H

#include "c_linkage.h"

#include <mpi.h>
#include <stdio.h>

typedef struct {
    long sum, count;
} Total;

/* Every rank of `comm` calls this. On rank 0, `file` is open for reading, and holds at most `most` values of
 * type int, separated by any white space. Elsewhere file is NULL and most is 0. Returns, on rank 0, the sum
 * of the values and how many there are, and anything on the other ranks. The driver closes the file. */
C_LINKAGE Total sum_file(FILE *file, int most, MPI_Comm comm);

#endif
