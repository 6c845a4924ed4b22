/* One-sided communication is left to MPICH, but for its collective calls and its errors. */
#ifndef CLINIC_RANK_MPI_WINDOW_H
#define CLINIC_RANK_MPI_WINDOW_H

#include <stdbool.h>

/* If so, other ranks can change this one's memory without any news in the match table. */
bool windows_exist(void);

#endif
