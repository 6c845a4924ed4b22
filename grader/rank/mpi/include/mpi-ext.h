/* Open MPI's extensions, as far as programs use them: to ask whether MPI takes device pointers. */
#ifndef CLINIC_MPI_EXT_H
#define CLINIC_MPI_EXT_H

#include <mpi.h>

#define OMPI_HAVE_MPI_EXT_CUDA 1
#define MPIX_CUDA_AWARE_SUPPORT 1

#ifdef __cplusplus
extern "C" {
#endif
int MPIX_Query_cuda_support(void);
#ifdef __cplusplus
}
#endif

#endif
