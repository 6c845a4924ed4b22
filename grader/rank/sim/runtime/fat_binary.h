/* The device code that nvcc puts in an object: PTX, which the simulator runs, and machine code, which says
 * how many registers a kernel takes. */
#ifndef CLINIC_RANK_SIM_RUNTIME_FAT_BINARY_H
#define CLINIC_RANK_SIM_RUNTIME_FAT_BINARY_H

#include "rank/sim/ptx/ptx.h"

typedef LIST(const PtxModule *) PtxModules;

/* `wrapper` is what __cudaRegisterFatBinary is given. One from a device link has a module for each of its
 * files. */
PtxModules fat_binary_modules(const void *wrapper);
int fat_binary_registers(const void *wrapper, const char *kernel); /* 0 if it does not say */

#endif
