/* Compares a derived datatype with the struct that it is used on. As for plain buffers, only what changes the
 * meaning of the bytes counts: where a number lies, its size, and integer against floating point. */
#include "rank/host/probe.h"
#include "rank/host/struct_layout.h"
#include "rank/mpi/buffer.h"

#include <inttypes.h>

static const Member *member_at(const StructLayout *layout, size_t offset) {
    for (const Member *member = layout->members.items; member < layout->members.items + layout->members.count;
         member++)
        if (offset - member->offset < member->size) return member;
    return NULL;
}

static Finding mismatch(const Call *call, const char *idea) {
    Finding finding = call_finding(call, KIND_TYPE_MISMATCH, idea);
    finding_say(finding.message, "the datatype given to %s does not describe its struct", call->name);
    return finding;
}

static void check_number(const Call *call, const StructLayout *layout, size_t offset, const Basic *basic) {
    const Member *member = member_at(layout, offset);
    if (!member) member = member_at(layout, offset + (size_t)basic->size - 1);
    if (!member) return; /* padding may be sent along */
    bool aligned = offset >= member->offset && (offset - member->offset) % member->element_size == 0;
    if (aligned && member->element_size == (size_t)basic->size &&
        member->floating == (basic->family == FAMILY_FLOATING))
        return;
    Finding finding = mismatch(
        call, "MPI does not convert values, and cannot see a struct. The datatype must give each member's "
              "own type, and its offset from offsetof, since the compiler leaves gaps between members.");
    finding_say(
        finding.detail,
        "the datatype has %s at byte %zu, but there the struct has %s'%.60s', which is %.40s at byte %zu",
        basic->name, offset,
        aligned                   ? ""
        : offset < member->offset ? "a gap before "
                                  : "the middle of ",
        member->name.text, member->type.text, member->offset);
    probe_fatal(&finding);
}

/* Bytes may stand for anything. */
static bool has_numbers(const TypeBlock *block) {
    return block->basic->size > 1 && block->basic->family <= FAMILY_FLOATING;
}

void check_struct_type(const Call *call, const Buffer *buffer, const char *argument) {
    const TypeLayout *type = buffer->layout;
    const StructLayout *layout = struct_pointed_at(&call->site, argument);
    bool within_one = true, any_numbers = false;
    for (const TypeBlock *block = type->blocks.items;
         layout->size && block < type->blocks.items + type->blocks.count; block++) {
        within_one &= block->offset >= 0 && (size_t)(block->offset + block->size) <= layout->size;
        any_numbers |= has_numbers(block);
        for (int64_t at = block->offset;
             has_numbers(block) && at >= 0 && (size_t)at < layout->size && at < block->offset + block->size;
             at += block->basic->size)
            check_number(call, layout, (size_t)at, block->basic);
    }
    if (!layout->size || !within_one || !any_numbers || buffer->count < 2 || type->extent <= 0 ||
        type->extent % (int64_t)layout->size == 0)
        return;
    /* One struct may well hold several items, as an array member does. */
    if (buffer->count * type->extent <= (int64_t)layout->size || (int64_t)layout->size % type->extent == 0)
        return;
    Finding finding =
        mismatch(call, "In an array, each item starts one extent after the one before it, so the type's "
                       "extent must be the struct's size. MPI_Type_create_resized sets it.");
    finding_say(finding.detail, "the datatype's extent is %" PRId64 " bytes, but the struct has %zu",
                type->extent, layout->size);
    probe_fatal(&finding);
}
