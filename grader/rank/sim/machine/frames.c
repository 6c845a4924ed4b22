/* Calls and returns. Arguments are never copied: the callee is told where the caller keeps them. */
#include "rank/sim/machine/execute.h"

#include "base/pages.h"

enum { LOCAL_ALIGNMENT = 16, MOST_PARAMETERS = 256, ROW_ALIGNMENT = 64 };

static Region local_memory(uint32_t size, PtxSpace space) {
    uint32_t stride = size + -size % LOCAL_ALIGNMENT;
    return (Region){.bytes = size ? pages_allocate((size_t)stride * LANES) : NULL,
                    .size = size,
                    .lane_stride = stride,
                    .space = space,
                    .device = EVERY_DEVICE};
}

static Frame *spare_frame(Function *function) {
    Frame *frame = function->spare_frames;
    if (frame) {
        function->spare_frames = frame->parent;
        return frame;
    }
    frame = allocate(1, sizeof *frame);
    uint8_t *registers = pages_allocate((size_t)function->register_bytes + ROW_ALIGNMENT);
    frame->function = function;
    frame->banks[BANK_CONSTANTS] = function->constants;
    frame->banks[BANK_REGISTERS] = registers + -(uintptr_t)registers % ROW_ALIGNMENT;
    frame->locals = local_memory(function->local_size, PTX_LOCAL);
    frame->arguments = local_memory(function->call_size, PTX_PARAMETER);
    return frame;
}

static void fill(const Frame *frame, Operand operand, uint64_t value) {
    for (unsigned lane = 0; lane < LANES; lane++) operand_set(frame, operand, lane, value);
}

Frame *frame_begin(Warp *warp, Function *function, Frame *parent, Mask lanes) {
    Frame *frame = spare_frame(function);
    frame->banks[BANK_WARP] = (uint8_t *)warp->specials;
    frame->banks[BANK_BLOCK] = (uint8_t *)warp->block->specials;
    frame->parent = parent;
    frame->call = NULL;
    frame->depth = parent ? parent->depth + 1 : 0;
    frame->lanes = lanes;
    uint64_t address = slot_start(FIRST_FRAME_SLOT + 2 * frame->depth, LOCAL_SLOT_BITS);
    frame->locals.address = LOCAL_WINDOW + address;
    frame->arguments.address = frame->locals.address + (1U << LOCAL_SLOT_BITS);
    frame->locals.generation++;
    frame->arguments.generation++;
    if (function->local_size || function->call_size) fill(frame, function->frame_address, address);
    if (!parent && frame->primed_for != warp->launch->serial) frame_prime(warp, frame);
    NOTIFY(frame_begin, warp, frame);
    return frame;
}

Frame *frame_leave(Frame *frame, Mask lanes) {
    Frame *parent = frame->parent;
    frame->lanes &= ~lanes;
    if (!frame->lanes) {
        frame->parent = frame->function->spare_frames;
        frame->function->spare_frames = frame;
    }
    return parent;
}

/* The addresses of a call's result and arguments, in that order. */
static size_t find_parameters(const Path *path, uint64_t addresses[static MOST_PARAMETERS]) {
    const PtxInstruction *call = path->next->ptx;
    size_t count = 0;
    for (const PtxOperand *list = call->operands; list < call->operands + call->operand_count; list++)
        for (uint32_t i = 0; list->kind == PTX_LIST && i < list->index && count < MOST_PARAMETERS; i++)
            addresses[count++] = path->frame->arguments.address +
                                 function_offset_of(path->frame->function, list->items[i].variable);
    return count;
}

static void enter(Path *path, Function *callee) {
    uint64_t addresses[MOST_PARAMETERS];
    size_t count = find_parameters(path, addresses);
    if (!callee || callee->ptx->kernel || callee->ptx->parameters.count != count) {
        fault_lanes(path, (Fault){.kind = FAULT_BAD_FUNCTION, .lanes = path->lanes});
    } else if (!callee->ptx->defined) {
        execute_builtin(path, callee, addresses);
        path->next++;
    } else if (path->frame->depth == DEEPEST_CALL) {
        fault_launch((Fault){.kind = FAULT_TOO_DEEP, .path = path, .lanes = path->lanes});
    } else {
        function_decode(callee);
        Frame *frame = frame_begin(path->warp, callee, path->frame, path->lanes);
        for (size_t i = 0; i < count; i++) fill(frame, callee->parameters[i], addresses[i] - LOCAL_WINDOW);
        frame->call = path->next;
        path->frame = frame;
        path->next = callee->code;
    }
}

void execute_call(Path *path) {
    const Instruction *call = path->next;
    path->warp->launch->steps += COST_OF_MEETING;
    if (call->callee) {
        enter(path, call->callee);
        return;
    }
    for (Mask left = path->lanes; left;) {
        uint64_t pointer = operand_get(path->frame, call->sources[0], first_lane(left));
        Mask same = 0;
        FOR_LANES(lane, left)
        same |= operand_get(path->frame, call->sources[0], lane) == pointer ? lane_bit(lane) : 0;
        left &= ~same;
        enter(path_split(path, same), function_at(pointer));
    }
}

void execute_return(Path *path) {
    if (!path->frame->parent) {
        path_exit(path, path->lanes);
        return;
    }
    path->next = path->frame->call + 1;
    path->frame = frame_leave(path->frame, path->lanes);
}
