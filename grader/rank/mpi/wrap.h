/* Defines the function to which the linker routes a program's calls of `name`. */
#ifndef CLINIC_RANK_MPI_WRAP_H
#define CLINIC_RANK_MPI_WRAP_H

#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__) __attribute__((weak));                                                   \
    type __wrap_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__)

#endif
