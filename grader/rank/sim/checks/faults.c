/* Turns the simulator's faults into findings. Only a launch's first is told: the rest follow from it, and
 * those at the same instruction are counted. */
#include "base/phrase.h"
#include "rank/host/probe.h"
#include "rank/host/source_names.h"
#include "rank/host/unset.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a program is loaded. Anything lower is a null pointer plus an index. */
enum { LOWEST_HOST_ADDRESS = 0x400000 };

typedef struct FirstFault {
    const Instruction *instruction;
    Finding *finding;
    uint64_t more_threads;
} FirstFault;

static void explain(Finding *finding, FindingKind kind, const char *message, const char *idea) {
    finding->kind = kind;
    finding_say(finding->message, "%s", message);
    finding_say(finding->idea, "%s", idea);
}

static bool has_argument(const Launch *launch, uint32_t word) {
    return memmem(launch->parameters.bytes, launch->parameters.size, &word, sizeof word) != NULL;
}

/* The allocation that an address would be in, had it not lost its upper half. A large host array may lie at
 * such an address too, so the kernel must have been given the very start. */
static const Region *region_before_cut(uint64_t address, const Launch *launch) {
    if (address != (uint32_t)address && (int64_t)address != (int32_t)address) return NULL;
    const Region *region = NULL;
    for (uint64_t whole = DEVICE_WINDOW + (uint32_t)address;
         in_device_window(whole) && (region = memory_find(whole, launch->device)); whole += UINT64_C(1) << 32)
        if (region_holds(region, whole) && has_argument(launch, (uint32_t)region->address)) return region;
    return NULL;
}

static void explain_stray_pointer(Finding *finding, const Fault *fault, const char *who, const char *did) {
    uint64_t address = fault->address;
    const Region *meant = region_before_cut(address, fault->path->warp->launch);
    if (address < LOWEST_HOST_ADDRESS) {
        explain(
            finding, KIND_INVALID_POINTER, "null pointer used in a kernel",
            "A kernel can only use memory that was allocated for it. Follow this pointer back to the launch: "
            "was it ever set, and did its allocation succeed?");
        relate_failed_allocation(finding);
    } else if (is_unset_pointer(address)) {
        explain(finding, KIND_INVALID_POINTER, "a kernel uses a pointer that was never set",
                "A pointer holds garbage until something sets it. cudaMalloc needs the address of the very "
                "pointer that the launch then passes.");
    } else if (meant) {
        explain(finding, KIND_INVALID_POINTER, "a kernel uses a pointer that was cut to 32 bits",
                "A pointer has 64 bits, so an int cannot hold it. Keep it in a variable of a pointer type, "
                "all the way from cudaMalloc to the launch.");
        relate_region(finding, meant);
    } else if (address > LOCAL_WINDOW - (UINT64_C(1) << 39) && address < DEVICE_WINDOW_END) {
        explain(
            finding, KIND_OUT_OF_BOUNDS, "access far outside any array",
            "The index is wildly out of range. A negative number held in an unsigned type, or a product that "
            "overflowed, looks like this.");
    } else {
        explain(finding, KIND_INVALID_POINTER, "host pointer used in a kernel",
                "The GPU has its own memory. A kernel can use pointers from cudaMalloc, cudaMallocManaged or "
                "cudaMallocHost, but not those from malloc or new, nor the address of a host variable.");
    }
    finding_say(finding->detail, "%s %s address %#" PRIx64 ", which is in no device allocation", who, did,
                address);
}

static void explain_overrun(Finding *finding, const Fault *fault, const char *verb, int64_t offset) {
    const Region *region = fault->region;
    bool dynamic = region->space == PTX_SHARED && !region->variable;
    Phrase message =
        phrase("%s %s of %s", verb, offset < 0 ? "before the start" : "past the end", name_space(region));
    const char *idea =
        "Every index must be at least 0 and less than the array's length, in every thread. A grid "
        "usually has more threads than there are elements. If the guard against that is right, check what "
        "the index is made from.";
    if (region->space != PTX_GLOBAL)
        idea = "Every index must be at least 0 and less than the array's length, in every thread.";
    if (dynamic)
        idea = "An extern __shared__ array has no size of its own: each launch gives it one, in bytes.";
    explain(finding, KIND_OUT_OF_BOUNDS, message.text, idea);
    const LaunchPlan *plan = &fault->path->warp->launch->plan;
    if (dynamic)
        finding_relate(finding, site_place(&plan->site), "this launch asked for %s of dynamic shared memory",
                       counted(plan->dynamic_shared, "byte").text);
}

/* Managed and pinned memory lie among the host's own blocks, so an address near one may be simply another's.
 */
static bool came_from(const Region *region, uint64_t address) {
    if (region->kind == MEMORY_DEVICE) return !region->freed || region_holds(region, address);
    if (!region->freed && region_holds(region, address)) return true;
    Finding unused = {0};
    const void *pointer = NULL;
    memcpy((void *)&pointer, &address, sizeof pointer);
    return !host_bytes_valid(pointer, 1, &unused);
}

/* The compiler may join a thread's accesses into one wide one, but the source counts in single elements. */
static uint32_t element_size(const Fault *fault) {
    const Instruction *instruction = fault->path->next;
    return instruction->op == OP_CALL || fault->region->space != PTX_LOCAL ? fault->size
                                                                           : instruction->element_size;
}

/* A function's local arrays are one region, so only one that is alone there can be named. */
static Phrase name_faulty_element(const Fault *fault, Place place, int64_t offset) {
    const Region *region = fault->region;
    DeclaredArray array = region->space == PTX_LOCAL ? array_indexed_at(place) : (DeclaredArray){0};
    uint32_t size = element_size(fault);
    if (!array.length || array.length * size != region->size) return name_element(region, offset, size);
    return phrase("element %" PRId64 " of '%s', which is %s[%u]", offset / size, array.name.text,
                  array.type.text, array.length);
}

static void explain_address(Finding *finding, const Fault *fault, const char *who) {
    const Region *region = fault->region;
    const Launch *launch = fault->path->warp->launch;
    Op op = fault->path->next->op;
    const char *verb = op == OP_STORE ? "write" : op == OP_ATOMIC ? "atomic update" : "read";
    const char *did = op == OP_STORE ? "wrote" : op == OP_ATOMIC ? "updated" : "read";
    if (!region || !came_from(region, fault->address)) {
        explain_stray_pointer(finding, fault, who, did);
        finding_relate(finding, site_place(&launch->plan.site), "the kernel was launched here");
        return;
    }
    int64_t offset = (int64_t)(fault->address - region->address);
    finding_say(finding->detail, "%s %s %s", who, did,
                name_faulty_element(fault, finding->place, offset).text);
    finding->threads[0].offset = offset;
    if (region->freed) {
        explain(finding, KIND_INVALID_POINTER,
                phrase("%s of %s that was freed", verb, name_space(region)).text,
                "Freeing memory ends its life for every copy of the pointer.");
    } else if (region->device != EVERY_DEVICE && !(launch->peers >> region->device & 1)) {
        explain(finding, KIND_INVALID_POINTER,
                phrase("a kernel on device %d uses memory of device %d", launch->device, region->device).text,
                "Memory belongs to the device that was current when it was allocated, and a kernel runs on "
                "the one that is current when it is launched. To use another's memory on purpose, call "
                "cudaDeviceEnablePeerAccess first.");
        finding_relate(finding, site_place(&launch->plan.site), "launched here, on device %d",
                       launch->device);
    } else if (offset < 0 || offset + fault->size > region->size) {
        explain_overrun(finding, fault, verb, offset);
        uint32_t size = element_size(fault);
        finding->picture = picture_of_memory(name_region(region).text, region->size / size);
        picture_add_arrow(&finding->picture, who, did, (offset < 0 ? offset - size + 1 : offset) / size);
    } else if (fault->address % fault->size) {
        explain(finding, KIND_INVALID_POINTER, phrase("misaligned %s of %u bytes", verb, fault->size).text,
                region->allocator && strstr(region->allocator, "Array")
                    ? "A surface's x counts bytes, and not elements. Multiply it by the element's size."
                    : "A GPU loads and stores a value only at an address that is a multiple of its size. "
                      "Casting a "
                      "pointer to a wider type does not make it one.");
    } else {
        explain(finding, KIND_INVALID_POINTER, "write to constant memory",
                "Kernels may only read a __constant__ variable. The host sets it.");
    }
    relate_region(finding, region);
}

static void explain_sync(Finding *finding, const Fault *fault, const char *who) {
    const char *mask_rule =
        "Every lane named in the mask of a shuffle, vote or __syncwarp must make that call with the "
        "same mask, and every lane that makes it must be named.";
    if (fault->kind == FAULT_LANE_NOT_NAMED) {
        explain(finding, KIND_DIVERGENT_SYNC, "a lane calls a warp function with a mask that leaves it out",
                mask_rule);
        finding_say(finding->detail, "%s is lane %u, and the mask is %#010" PRIx64, who,
                    first_lane(fault->lanes), fault->address);
        return;
    }
    Mask others = fault->other->lanes;
    if (fault->kind == FAULT_LANES_NEVER_ARRIVE) {
        explain(finding, KIND_DIVERGENT_SYNC, "a warp function waits for lanes that never call it",
                mask_rule);
        finding_say(finding->detail, "%s waits here with the mask %#010" PRIx64, who, fault->address);
        others &= (Mask)fault->address;
    } else {
        explain(finding, KIND_DIVERGENT_SYNC, "threads of one block wait at different barriers",
                "All the threads of a block must reach the same __syncthreads(), so a condition or loop "
                "around one must come out the same in all of them.");
        finding_say(finding->detail, "%s waits here", who);
    }
    finding_relate(finding, place_of_path(fault->other), "%s waits here instead",
                   name_lane(fault->other->warp, first_lane(others)).text);
}

/* The estimate goes by the blocks that have ended, with a fifth to spare. */
static void say_progress(Finding *finding, const Launch *launch) {
    uint64_t blocks = shape_size(launch->plan.grid), ended = launch->blocks_ended;
    finding_relate(finding, site_place(&launch->plan.site),
                   "the kernel was launched here, and %s of its %s had ended", with_commas(ended).text,
                   counted(blocks, "block").text);
    if (!ended || !launch->report_pace || launch->steps <= launch->most_steps) return;

    finding_relate(finding, (Place){0},
                   "at this rate, getting to the end of this launch needs --time-limit %.0f",
                   ceil(1.2 * (launch->began_at +
                               (launch->seconds_now - launch->began_at) * (double)blocks / (double)ended)));
}

static void explain_budget(Finding *finding, const Fault *fault, const char *who) {
    const Launch *launch = fault->path->warp->launch;
    if (launch->steps > launch->most_steps) {
        explain(finding, KIND_TIMEOUT, "the kernels go on past the simulator's budget",
                "The simulator is thousands of times slower than a GPU, so the input may only be too large "
                "for it. If the input is small, look for a loop that does not end, in a kernel or around its "
                "launch.");
        finding_say(finding->detail, "%s was here when the budget ran out", who);
        probe_event((RankEvent){.kind = EVENT_BUDGET_SPENT});
        say_progress(finding, launch);
        return;
    }
    if (fault->is_endless)
        explain(finding, KIND_TIMEOUT, "a kernel never ends",
                "Nothing changes from one round of this loop to the next. Its condition never becomes false, "
                "or it waits for something that no running thread will do. Blocks wait for each other "
                "safely only in a cooperative launch.");
    else
        explain(finding, KIND_TIMEOUT, "a kernel was stopped in a loop that had not ended",
                "Either the loop's condition never becomes false, or the loop is too long to simulate. If it "
                "is only long, make it shorter for the check.");
    finding_say(finding->detail, "%s was still in this loop after %s", who,
                counted(launch->stall_steps, "simulator step").text);
    say_progress(finding, launch);
}

static void explain_crash(Finding *finding, const Fault *fault, const char *who) {
    static const struct {
        FindingKind kind;
        const char *message, *idea;
    } crashes[] = {
        [FAULT_TRAP] =
            {KIND_CRASH, "a kernel stopped itself with a trap",
             "Library code traps when it is misused: grid.sync(), for one, needs a cooperative launch."},
        [FAULT_ASSERT] = {KIND_CRASH, "assertion failed in a kernel",
                          "A failed assert ends the kernel and every later CUDA call fails."},
        [FAULT_TOO_DEEP] =
            {KIND_CRASH, "a kernel's recursion overflows its stack",
             "A GPU thread's stack is small. Every chain of calls must reach its base case soon."},
        [FAULT_BAD_FUNCTION] = {KIND_INVALID_POINTER,
                                "call through a pointer that is no device function of this type",
                                "A function's address taken in host code means nothing on the GPU."},
        [FAULT_BAD_TEXTURE] = {KIND_INVALID_POINTER, "a kernel reads a texture that does not exist",
                               "A texture object is valid from cudaCreateTextureObject until it is "
                               "destroyed. Follow this one back to the launch."},
        [FAULT_MISALIGNED] = {KIND_INVALID_POINTER,
                              "misaligned access by an instruction that moves 16 bytes at a time",
                              "Each row that wmma, ldmatrix or stmatrix moves must start at a multiple of 16 "
                              "bytes. So wmma's leading dimension must be a multiple of 8 halves or 4 "
                              "floats. A bulk copy's size must be a multiple of 16 too."},
        [FAULT_PARTIAL_WARP] = {KIND_DIVERGENT_SYNC, "only part of a warp takes part in a matrix instruction",
                                "A fragment is spread over all 32 lanes of a warp, and every one of them "
                                "must make each wmma or mma call. So a block's size must be a multiple of "
                                "32, and a condition around the call must be the same in a whole warp."},
        [FAULT_PRIVATE_POINTER] = {KIND_INVALID_POINTER,
                                   "a child kernel is given a pointer to shared or local memory",
                                   "Shared memory belongs to one block, and a local array to one thread. A "
                                   "kernel that they launch can reach neither. Pass it global memory."},
        [FAULT_BAD_FREE] = {KIND_INVALID_POINTER, "free of a pointer that malloc in a kernel did not give",
                            "A kernel may free only what a kernel allocated, and only once."},
    };
    explain(finding, crashes[fault->kind].kind, crashes[fault->kind].message, crashes[fault->kind].idea);
    if (fault->text)
        finding_say(finding->detail, "'%s' is false in %s", fault->text, who);
    else
        finding_say(finding->detail, "in %s", who);
}

static void on_fault(const Fault *fault) {
    static void (*const explainers[])(Finding *, const Fault *, const char *) = {
        [FAULT_ADDRESS] = explain_address,         [FAULT_DIFFERENT_BARRIERS] = explain_sync,
        [FAULT_LANES_NEVER_ARRIVE] = explain_sync, [FAULT_LANE_NOT_NAMED] = explain_sync,
        [FAULT_OUT_OF_STEPS] = explain_budget,     [FAULT_UNSUPPORTED] = NULL};
    const Path *path = fault->path;
    Launch *launch = path->warp->launch;
    FirstFault *first = launch->notes.first_fault;
    if (launch->failed) {
        if (first && path->next == first->instruction && fault->kind != FAULT_OUT_OF_STEPS)
            first->more_threads += lane_count(fault->lanes);
        return;
    }
    if (fault->kind == FAULT_UNSUPPORTED) {
        const char *what = path->next->op == OP_CALL ? "device function" : "PTX instruction";
        probe_unsupported(place_of_path(path), "the %s '%s'", what, fault->text);
    }
    if (path->next == launch->notes.findings->explained) return;
    Finding finding = {.place = place_of_path(path)};
    Phrase who = name_lane(path->warp, first_lane(fault->lanes));
    finding_add_thread(&finding, gpu_thread(path, first_lane(fault->lanes), NO_OFFSET));
    (explainers[fault->kind] ? explainers[fault->kind] : explain_crash)(&finding, fault, who.text);
    relate_caller(&finding, path);
    first = launch->notes.first_fault = allocate(1, sizeof *first);
    *first = (FirstFault){path->next, pending_add(launch->notes.findings, &finding, NULL),
                          lane_count(fault->lanes) - 1};
}

static void on_launch_end(Launch *launch) {
    FirstFault *first = launch->notes.first_fault;
    if (first && first->finding && first->more_threads) {
        Finding told = *first->finding;
        finding_say(first->finding->detail, "%s (and %s%s)", told.detail, launch->halted ? "at least " : "",
                    counted(first->more_threads, "more thread").text);
    }
    free(first);
}

/* A GPU gives some number and goes on, so the launch does too. */
static void on_divided_by_zero(const Path *path, Mask lanes) {
    MapValue *worded = map_slot(&findings_of(path)->worded_divisions, (uintptr_t)path->next);
    if (worded->number++) return;
    Finding finding = {.place = place_of_path(path)};
    explain(&finding, KIND_UNDEFINED_BEHAVIOR, "integer division by zero in a kernel",
            "Neither / nor % has a result when the divisor is 0. A GPU does not stop for it: the thread goes "
            "on with a meaningless number.");
    finding_say(finding.detail, "%s divided by 0", name_lane(path->warp, first_lane(lanes)).text);
    finding_add_thread(&finding, gpu_thread(path, first_lane(lanes), NO_OFFSET));
    pending_add(findings_of(path), &finding, NULL);
}

static void on_heap_exhausted(const Path *path, uint64_t size) {
    note_failed_allocation(place_of_path(path), "new or malloc", size,
                           phrase("all threads share one heap of %s (cudaLimitMallocHeapSize)",
                                  counted(path->warp->launch->heap_size, "byte").text)
                               .text);
}

const Checker fault_checker = {.fault = on_fault,
                               .divided_by_zero = on_divided_by_zero,
                               .heap_exhausted = on_heap_exhausted,
                               .launch_end = on_launch_end};
