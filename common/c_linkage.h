/* A lab's driver is C, and nvcc compiles C++, which changes a function's name to include its parameters. Put
 * C_LINKAGE before a function that both sides use, and its name stays the same for both. */
#ifndef COMMON_C_LINKAGE_H
#define COMMON_C_LINKAGE_H

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif

#endif
