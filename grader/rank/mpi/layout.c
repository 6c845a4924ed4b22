/* Takes a datatype apart into blocks of bytes. Nearly every constructor is a series of runs of an older type,
 * so one loop serves them all, given where each run starts and how long it is. */
#include "rank/mpi/call.h"
#include "rank/mpi/signature.h"

#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 22 };

static void add_block(TypeLayout *layout, TypeBlock block) {
    TypeBlock *last = layout->blocks.count ? &layout->blocks.items[layout->blocks.count - 1] : NULL;
    if (last && last->basic == block.basic && last->offset + last->size == block.offset)
        last->size += block.size;
    else if (layout->blocks.count == MOST_BLOCKS)
        layout->opaque = true;
    else if (block.size)
        LIST_ADD(layout->blocks, block);
}

static void add_run(TypeLayout *layout, const TypeLayout *old, int64_t offset, int64_t count) {
    layout->opaque |= old->opaque;
    if (old->blocks.count == 1 && old->size == old->extent) {
        const TypeBlock *block = old->blocks.items;
        add_block(layout, (TypeBlock){offset + block->offset, count * block->size, block->basic});
        return;
    }
    for (int64_t i = 0; i < count && !layout->opaque; i++)
        for (size_t b = 0; b < old->blocks.count; b++) {
            TypeBlock block = old->blocks.items[b];
            block.offset += offset + i * old->extent;
            add_block(layout, block);
        }
}

static void add_predefined(TypeLayout *layout, MPI_Datatype type) {
    static const struct {
        MPI_Datatype pair, first;
    } pairs[] = {{MPI_2INT, MPI_INT},          {MPI_FLOAT_INT, MPI_FLOAT},
                 {MPI_DOUBLE_INT, MPI_DOUBLE}, {MPI_LONG_INT, MPI_LONG},
                 {MPI_SHORT_INT, MPI_SHORT},   {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE}};
    layout->basic = basic_of(type);
    if (layout->basic) add_block(layout, (TypeBlock){0, layout->size, layout->basic});
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i].pair != type) continue;
        const Basic *first = basic_of(pairs[i].first), *index = basic_of(MPI_INT);
        add_block(layout, (TypeBlock){0, first->size, first});
        add_block(layout,
                  (TypeBlock){first->size > index->size ? first->size : index->size, index->size, index});
    }
    layout->opaque = layout->size && !layout->blocks.count;
}

/* `numbers` holds the count of dimensions, their sizes, subsizes and starts, and the order. */
static void add_subarray(TypeLayout *layout, const TypeLayout *old, const int *numbers, int depth,
                         int64_t element) {
    int dimensions = numbers[0];
    int axis = numbers[1 + 3 * dimensions] == MPI_ORDER_C ? depth : dimensions - 1 - depth;
    int length = numbers[1 + dimensions + axis];
    int64_t first = element * numbers[1 + axis] + numbers[1 + 2 * dimensions + axis];
    if (depth == dimensions - 1)
        add_run(layout, old, first * old->extent, length);
    else
        for (int i = 0; i < length; i++) add_subarray(layout, old, numbers, depth + 1, first + i);
}

typedef struct {
    int64_t offset, count; /* a negative count for an unknown constructor */
} Run;

static Run run_of(int combiner, const int *numbers, const MPI_Aint *addresses, int i, int64_t extent) {
    switch (combiner) {
    case MPI_COMBINER_CONTIGUOUS:
        return (Run){0, numbers[0]};
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return (Run){0, 1};
    case MPI_COMBINER_VECTOR:
        return (Run){extent * i * numbers[2], numbers[1]};
    case MPI_COMBINER_HVECTOR:
        return (Run){i * addresses[0], numbers[1]};
    case MPI_COMBINER_INDEXED:
        return (Run){extent * numbers[1 + numbers[0] + i], numbers[1 + i]};
    case MPI_COMBINER_INDEXED_BLOCK:
        return (Run){extent * numbers[2 + i], numbers[1]};
    case MPI_COMBINER_HINDEXED_BLOCK:
        return (Run){addresses[i], numbers[1]};
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_STRUCT:
        return (Run){addresses[i], numbers[1 + i]};
    default:
        return (Run){0, -1};
    }
}

typedef struct {
    MPI_Count numbers, addresses, large_counts, types;
    int combiner;
} Envelope;

static Envelope envelope_of(MPI_Datatype type) {
    Envelope envelope = {0};
    PMPI_Type_get_envelope_c(type, &envelope.numbers, &envelope.addresses, &envelope.large_counts,
                             &envelope.types, &envelope.combiner);
    return envelope;
}

static void add_derived(TypeLayout *layout, MPI_Datatype type, const Envelope *envelope) {
    Arena arena = {0};
    int combiner = envelope->combiner;
    int *numbers = arena_allocate(&arena, (size_t)envelope->numbers, sizeof(int));
    MPI_Aint *addresses = arena_allocate(&arena, (size_t)envelope->addresses, sizeof(MPI_Aint));
    MPI_Datatype *types = arena_allocate(&arena, (size_t)envelope->types, sizeof(MPI_Datatype));
    PMPI_Type_get_contents(type, (int)envelope->numbers, (int)envelope->addresses, (int)envelope->types,
                           numbers, addresses, types);
    bool one_run =
        !envelope->numbers || combiner == MPI_COMBINER_CONTIGUOUS || combiner == MPI_COMBINER_STRUCT;
    for (int t = 0; t < envelope->types; t++) {
        TypeLayout *old = layout_decode(types[t]);
        if (combiner == MPI_COMBINER_SUBARRAY)
            add_subarray(layout, old, numbers, 0, 0);
        else
            for (int i = t; i < (one_run ? t + 1 : numbers[0]) && !layout->opaque; i++) {
                Run run = run_of(combiner, numbers, addresses, i, old->extent);
                layout->opaque = run.count < 0;
                if (run.count > 0) add_run(layout, old, run.offset, run.count);
            }
        layout_release(old);
        if (envelope_of(types[t]).combiner != MPI_COMBINER_NAMED) REAL(Type_free)(&types[t]);
    }
    arena_free(&arena);
}

TypeLayout *layout_decode(MPI_Datatype type) {
    TypeLayout *layout = allocate(1, sizeof(TypeLayout));
    MPI_Count size = 0, lower_bound = 0, extent = 0;
    PMPI_Type_size_c(type, &size);
    PMPI_Type_get_extent_c(type, &lower_bound, &extent);
    *layout = (TypeLayout){.size = size, .extent = extent, .handle = type, .holders = 1};
    Envelope envelope = envelope_of(type);
    if (envelope.combiner == MPI_COMBINER_NAMED)
        add_predefined(layout, type);
    else if (envelope.large_counts || !envelope.types)
        layout->opaque = size > 0;
    else
        add_derived(layout, type, &envelope);
    if (layout->opaque) PMPI_Type_dup(type, &layout->handle); /* MPI will do the copying */
    return layout;
}

void layout_release(TypeLayout *layout) {
    if (!layout || --layout->holders) return;
    if (layout->opaque) REAL(Type_free)(&layout->handle);
    free(layout->blocks.items);
    free(layout);
}
