/* The element types that the wrapper mpi.h can recognise in a buffer argument, and their codes. */
#ifndef CLINIC_BUFFER_TYPES_H
#define CLINIC_BUFFER_TYPES_H

enum { CLINIC_UNKNOWN_TYPE = 1, CLINIC_POINTER_TYPE = 2, CLINIC_BOOL_TYPE = 3 };

#define CLINIC_NUMBER_TYPES(X)                                                                               \
    X(4, short)                                                                                              \
    X(5, unsigned short)                                                                                     \
    X(6, int)                                                                                                \
    X(7, unsigned)                                                                                           \
    X(8, long)                                                                                               \
    X(9, unsigned long)                                                                                      \
    X(10, long long)                                                                                         \
    X(11, unsigned long long)                                                                                \
    X(12, float)                                                                                             \
    X(13, double)                                                                                            \
    X(14, long double)

#ifdef __cplusplus
extern "C"
#endif
    /* Tells the next MPI call of this name what its first and second buffer were declared as, and how
     * each argument was written. */
    void
    clinic_declare_buffers(const char *call, int first, const char *first_text, int second,
                           const char *second_text);

#endif
