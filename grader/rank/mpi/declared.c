/* Compares the C type that a buffer was declared with to the datatype given with it. Only what changes the
 * meaning of the bytes counts: the size, and integer against floating point. */
#include "rank/host/probe.h"
#include "rank/host/shadow.h"
#include "rank/mpi/buffer.h"
#include "rank/mpi/include/clinic_buffer_types.h"

typedef struct {
    const char *name;
    int size;
    bool floating;
} Declared;

#define DESCRIBE(code, type) [code] = {#type, sizeof(type), (type)0.5 > 0},

static const Declared declarations[] = {[CLINIC_POINTER_TYPE] = {"pointers", sizeof(void *), false},
                                        [CLINIC_BOOL_TYPE] = {"bool", sizeof(bool), false},
                                        CLINIC_NUMBER_TYPES(DESCRIBE)};

/* As in MPI_Send(&x, sizeof x, MPI_CHAR, ...), which treats the object as its bytes. */
static bool is_whole_object(const Buffer *buffer) {
    size_t size = (size_t)buffer_bytes(buffer);
    return buffer->device_allocation || shadow_survey(buffer->base, size + 1).valid == size;
}

static bool suits(const Buffer *buffer, int code, const Basic *basic) {
    const Declared *declared = &declarations[code];
    if (basic->family == FAMILY_BYTE || basic->family == FAMILY_PACKED) return true;
    if (code == CLINIC_POINTER_TYPE) return basic->handle == MPI_AINT;
    if (basic->family == FAMILY_COMPLEX) return declared->floating && basic->size == 2 * declared->size;
    if (basic->size == 1 && basic->family != FAMILY_BOOL && is_whole_object(buffer)) return true;
    return basic->size == declared->size && declared->floating == (basic->family == FAMILY_FLOATING);
}

void check_declared_type(const Call *call, const Buffer *buffer, DeclaredBuffer argument) {
    const TypeLayout *layout = buffer->layout;
    int declared = argument.code;
    if (declared == CLINIC_UNKNOWN_TYPE && buffer->base && buffer_bytes(buffer) && !layout->opaque &&
        !layout->basic)
        check_struct_type(call, buffer, argument.text);
    if (declared <= CLINIC_UNKNOWN_TYPE || !buffer->base || !buffer_bytes(buffer) || layout->opaque) return;
    /* The pointer says what lies at the start. Further on there may be other members of a struct. */
    const TypeBlock *first = layout->blocks.items;
    if (first->offset != 0 || suits(buffer, declared, first->basic)) return;
    bool pointers = declared == CLINIC_POINTER_TYPE;
    Finding finding = call_finding(
        call, KIND_TYPE_MISMATCH,
        pointers
            ? "A buffer argument is the address of the data. The address of a pointer, or an array of row "
              "pointers, leads MPI to the pointers themselves and not to what they point at."
            : "MPI does not convert values. The datatype must name the C type that the buffer really holds.");
    finding_say(finding.message, "%s is given a buffer of %s, but the datatype %s %s", call->name,
                declarations[declared].name, layout->basic ? "is" : "starts with", first->basic->name);
    finding_say(finding.detail, "rank %d treats %s (%d bytes) as %s (%d bytes)", world_rank,
                declarations[declared].name, declarations[declared].size, first->basic->name,
                first->basic->size);
    probe_fatal(&finding);
}
