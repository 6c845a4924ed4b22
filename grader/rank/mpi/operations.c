/* MPICH 4.0 compares unsigned numbers as signed ones in MPI_MAX and MPI_MIN. These take their place. */
#include "rank/mpi/collective.h"

#define EXTREME(name, type, better)                                                                          \
    static void name(void *in, void *inout, int *count, MPI_Datatype *datatype) {                            \
        const type *offered = in;                                                                            \
        type *kept = inout;                                                                                  \
        (void)datatype;                                                                                      \
        for (int i = 0; i < *count; i++)                                                                     \
            if (offered[i] better kept[i]) kept[i] = offered[i];                                             \
    }
#define EXTREMES(bits) EXTREME(least##bits, uint##bits##_t, <) EXTREME(most##bits, uint##bits##_t, >)

EXTREMES(8)
EXTREMES(16)
EXTREMES(32)
EXTREMES(64)

MPI_Op sound_operation(MPI_Op op, MPI_Datatype type) {
    static MPI_User_function *const functions[][2] = {
        {least8, most8}, {least16, most16}, {least32, most32}, {least64, most64}};
    static MPI_Op made[COUNT_OF(functions)][2];
    const Basic *basic = basic_of(type);
    if ((op != MPI_MAX && op != MPI_MIN) || !basic || basic->family != FAMILY_UNSIGNED) return op;
    int width = __builtin_ctz((unsigned)basic->size), most = op == MPI_MAX;
    if (!made[width][most]) PMPI_Op_create(functions[width][most], 1, &made[width][most]);
    return made[width][most];
}
