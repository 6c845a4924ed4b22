/* The functions that device code calls and the driver provides: printf, assert, malloc, free, and the runtime
 * with which a kernel launches another. */
#include "rank/sim/machine/execute.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 4096, LONGEST_CONVERSION = 64 };

/* One lane's call. */
typedef struct {
    Path *path;
    unsigned lane;
    const uint64_t *parameters;
    bool faulted;
} BuiltinCall;

static const char kernel_malloc[] = "malloc in a kernel";
static uint64_t heap_used;

static uint64_t read_number(BuiltinCall *call, uint64_t address, uint32_t size) {
    uint64_t value = 0;
    call->faulted = call->faulted || !access_for_lane(call->path, call->lane, OP_LOAD, address, size, &value);
    return value;
}

static uint64_t parameter(BuiltinCall *call, unsigned index) {
    return read_number(call, call->parameters[index], 8);
}

static void read_text(BuiltinCall *call, uint64_t address, char text[static LONGEST_TEXT]) {
    size_t length = 0;
    while (length + 1 < LONGEST_TEXT && (text[length] = (char)read_number(call, address + length, 1)))
        length++;
    text[length] = '\0';
}

static void give_result(BuiltinCall *call, uint64_t value, uint32_t size) {
    if (!call->faulted) access_for_lane(call->path, call->lane, OP_STORE, call->parameters[0], size, &value);
}

static uint64_t next_argument(BuiltinCall *call, uint64_t *cursor, uint32_t size) {
    *cursor += -*cursor % size + size;
    return read_number(call, *cursor - size, size);
}

/* Prints the conversion that `format` starts with, and returns what follows it. */
static const char *print_conversion(BuiltinCall *call, const char *format, uint64_t *cursor) {
    FILE *output = call->path->warp->launch->output;
    char spec[LONGEST_CONVERSION] = "%";
    size_t used = 1;
    const char *at = format + 1;
    for (; *at && strchr("-+ #0123456789.*h", *at) && used < LONGEST_CONVERSION - 16; at++)
        used += (size_t)(*at == '*' ? sprintf(spec + used, "%d", (int)next_argument(call, cursor, 4))
                                    : sprintf(spec + used, "%c", *at));
    size_t longs = strspn(at, "lzjt");
    char conversion = at[longs];
    if (!conversion) return at + longs;
    bool integer = strchr("diouxX", conversion) != NULL;
    sprintf(spec + used, "%s%c", integer && longs ? "ll" : "", conversion);
    if (integer && longs) {
        fprintf(output, spec, (long long)next_argument(call, cursor, 8));
    } else if (integer || conversion == 'c') {
        fprintf(output, spec, (int)next_argument(call, cursor, 4));
    } else if (strchr("eEfFgGaA", conversion)) {
        union {
            uint64_t bits;
            double value;
        } number = {next_argument(call, cursor, 8)};
        fprintf(output, spec, number.value);
    } else if (conversion == 'p') {
        fprintf(output, "%#llx", (unsigned long long)next_argument(call, cursor, 8));
    } else if (conversion == 's') {
        char text[LONGEST_TEXT] = "(null)";
        uint64_t address = next_argument(call, cursor, 8);
        if (address) read_text(call, address, text);
        fprintf(output, spec, text);
    } else {
        fputs(conversion == '%' ? "%" : spec, output);
    }
    return at + longs + 1;
}

static void call_printf(BuiltinCall *call) {
    char format[LONGEST_TEXT] = {0};
    read_text(call, parameter(call, 1), format);
    uint64_t cursor = parameter(call, 2), printed = 0;
    for (const char *at = format; *at && !call->faulted;) {
        printed += at[0] == '%' && at[1] != '%';
        if (*at == '%')
            at = print_conversion(call, at, &cursor);
        else
            fputc(*at++, call->path->warp->launch->output);
    }
    call->path->warp->launch->steps += strlen(format) * COST_OF_ACCESS;
    give_result(call, printed, 4);
}

static void call_assert_fail(BuiltinCall *call) {
    char text[LONGEST_TEXT];
    read_text(call, parameter(call, 0), text);
    if (!call->faulted)
        fault_lanes(call->path, (Fault){.kind = FAULT_ASSERT, .lanes = lane_bit(call->lane), .text = text});
}

static void call_malloc(BuiltinCall *call) {
    uint64_t size = parameter(call, 1);
    uint64_t heap = call->path->warp->launch->heap_size;
    Region *region =
        size <= LARGEST_REGION && heap_used + size <= heap ? memory_add_device((uint32_t)size, 1) : NULL;
    if (region) {
        region->device = call->path->warp->launch->device;
        region->allocator = kernel_malloc;
        heap_used += size;
    } else if (size) {
        NOTIFY(heap_exhausted, call->path, size);
    }
    give_result(call, region ? region->address : 0, 8);
}

static void call_free(BuiltinCall *call) {
    uint64_t address = parameter(call, 0);
    Region *region = memory_find(address, 0);
    if (region && region->address == address && region->allocator == kernel_malloc && !region->freed) {
        heap_used -= region->size;
        memory_retire(region);
    } else if (address) {
        fault_lanes(call->path,
                    (Fault){.kind = FAULT_BAD_FREE, .lanes = lane_bit(call->lane), .region = region});
    }
}

static Shape shape_parameter(BuiltinCall *call, unsigned index) {
    uint64_t at = call->parameters[index];
    return (Shape){(uint32_t)read_number(call, at, 4), (uint32_t)read_number(call, at + 4, 4),
                   (uint32_t)read_number(call, at + 8, 4)};
}

static void call_prepare_launch(BuiltinCall *call) {
    Launch *launch = call->path->warp->launch;
    Function *kernel = function_at(parameter(call, 1));
    if (!kernel || !kernel->ptx->kernel || !kernel->ptx->defined) {
        if (!call->faulted)
            fault_lanes(call->path, (Fault){.kind = FAULT_BAD_FUNCTION, .lanes = lane_bit(call->lane)});
        return;
    }
    function_decode(kernel);
    Region *arguments = memory_add_device(kernel->parameter_size, 1);
    if (!arguments) out_of_memory();
    arguments->device = launch->device;
    arguments->starts_defined = true;
    LaunchPlan plan = {kernel,
                       shape_parameter(call, 2),
                       shape_parameter(call, 3),
                       (uint32_t)read_number(call, call->parameters[4], 4),
                       launch->plan.site,
                       launch->plan.number};
    LIST_ADD(launch->children, (ChildLaunch){.plan = plan, .arguments = arguments, .call = call->path->next});
    give_result(call, arguments->address, 8);
}

static bool holds_private_pointer(const Region *arguments) {
    for (uint64_t at = 0, word = 0; at + sizeof word <= arguments->size; at += sizeof word) {
        memcpy(&word, arguments->bytes + at, sizeof word);
        if (in_window(word, SHARED_WINDOW) || in_window(word, LOCAL_WINDOW)) return true;
    }
    return false;
}

static void call_launch(BuiltinCall *call) {
    enum { TAIL_LAUNCH_STREAM = 3 };
    Launch *launch = call->path->warp->launch;
    uint64_t arguments = parameter(call, 1);
    for (size_t i = launch->children.count; i-- > 0;) {
        ChildLaunch *child = &launch->children.items[i];
        if (child->arguments->address != arguments) continue;
        if (holds_private_pointer(child->arguments)) {
            fault_lanes(call->path, (Fault){.kind = FAULT_PRIVATE_POINTER, .lanes = lane_bit(call->lane)});
            return;
        }
        child->is_launched = true;
        child->comes_last = parameter(call, 2) == TAIL_LAUNCH_STREAM;
        break;
    }
    give_result(call, 0, 4);
}

/* Children run one after another, which is an order that any streams and events allow. A bad launch is a
 * finding. */
static void call_succeed(BuiltinCall *call) { give_result(call, 0, 4); }

static void give_through_pointer(BuiltinCall *call, uint64_t value, uint32_t size) {
    uint64_t place = parameter(call, 1);
    call->faulted = call->faulted || !access_for_lane(call->path, call->lane, OP_STORE, place, size, &value);
    call_succeed(call);
}

static void call_create_handle(BuiltinCall *call) { give_through_pointer(call, FUNCTION_WINDOW, 8); }
static void call_get_device(BuiltinCall *call) {
    give_through_pointer(call, (uint64_t)call->path->warp->launch->device, 4);
}

void execute_builtin(Path *path, const Function *callee, const uint64_t *parameters) {
    static const struct {
        const char *name;
        void (*function)(BuiltinCall *call);
    } builtins[] = {{"vprintf", call_printf},
                    {"__assertfail", call_assert_fail},
                    {"malloc", call_malloc},
                    {"free", call_free},
                    {"__cudaCDP2GetParameterBufferV2", call_prepare_launch},
                    {"__cudaCDP2LaunchDeviceV2", call_launch},
                    {"__cudaCDP2LaunchDeviceV2_ptsz", call_launch},
                    {"__cudaCDP2StreamCreateWithFlags", call_create_handle},
                    {"__cudaCDP2EventCreateWithFlags", call_create_handle},
                    {"__cudaCDP2GetDevice", call_get_device},
                    {"__cudaCDP2StreamDestroy", call_succeed},
                    {"__cudaCDP2EventDestroy", call_succeed},
                    {"__cudaCDP2EventRecord", call_succeed},
                    {"__cudaCDP2StreamWaitEvent", call_succeed},
                    {"__cudaCDP2GetLastError", call_succeed},
                    {"__cudaCDP2PeekAtLastError", call_succeed}};
    path->warp->launch->has_side_effects = true;
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(callee->ptx->name, builtins[i].name) != 0) continue;
        FOR_LANES(lane, path->lanes) builtins[i].function(&(BuiltinCall){path, lane, parameters, false});
        return;
    }
    fault_launch(
        (Fault){.kind = FAULT_UNSUPPORTED, .path = path, .lanes = path->lanes, .text = callee->ptx->name});
}
