/* Launching kernels: checking the configuration, packing the arguments, and keeping the budget of steps. */
#include "rank/sim/runtime/runtime.h"

#include "base/phrase.h"
#include "rank/host/host_time.h"
#include "rank/host/probe.h"
#include "rank/queue/launch_site.h"
#include "rank/queue/nvcc_abi.h"
#include "rank/queue/unwaited.h"
#include "rank/sim/checks/wording.h"

#include <stdlib.h>
#include <string.h>

/* In simulator steps. A launch costs some, so that an endless series of empty ones ends too. */
static const int64_t default_stall_steps = 200000000, default_total_steps = 2000000000, launch_steps = 4000;
/* The modelled card, in milliseconds. */
static const double launch_time = 0.005, step_time = 2e-8;

enum { DEEPEST_CONFIGURATION = 8, GRID_WORKSPACE_BYTES = 8 };

typedef struct {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    bool cooperative;
    Site site;
} Configuration;

/* A launch's arguments are evaluated after its configuration is pushed, and may launch kernels themselves. */
static _Thread_local Configuration pushed[DEEPEST_CONFIGURATION];
static _Thread_local unsigned push_depth;
static uint64_t steps_spent;
static int launches;

static void begin_case(void) {
    steps_spent = 0;
    launches = 0;
}
__attribute__((constructor)) static void install(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }

static Shape shape_of(dim3 size) { return (Shape){size.x, size.y, size.z}; }

static Phrase name_shape(dim3 size) {
    if (size.z != 1) return phrase("%u x %u x %u", size.x, size.y, size.z);
    return size.y != 1 ? phrase("%u x %u", size.x, size.y) : phrase("%u", size.x);
}

/* Empty if the launch is valid. */
static Phrase launch_fault(const Kernel *kernel, const Configuration *asked, cudaError_t *error) {
    dim3 grid = asked->grid, block = asked->block;
    uint64_t threads = shape_size(shape_of(block)), fixed = function_shared_size(kernel->function);
    *error = cudaErrorInvalidValue;
    if (!threads || !grid.x || !grid.y || !grid.z)
        return phrase("a launch needs at least one block of at least one thread");
    if (threads > MOST_THREADS || block.x > MOST_THREADS || block.y > MOST_THREADS)
        return phrase("a block can have at most %s in all", counted(MOST_THREADS, "thread").text);
    if (block.z > DEEPEST_BLOCK) return phrase("a block can be at most %d threads deep in z", DEEPEST_BLOCK);
    if (grid.x > INT32_MAX) return phrase("a grid can have at most 2,147,483,647 blocks in x");
    if (grid.y > TALLEST_GRID || grid.z > TALLEST_GRID)
        return phrase("a grid can have at most 65,535 blocks in y and in z");
    if (threads > kernel_most_threads(kernel))
        return phrase("its __launch_bounds__ allow %s in a block",
                      counted(kernel_most_threads(kernel), "thread").text);
    if (fixed > SHARED_PER_BLOCK || asked->shared > kernel_most_dynamic_shared(kernel))
        return phrase("%s of shared memory are more than a block can have",
                      counted(fixed + asked->shared, "byte").text);
    uint64_t resident =
        (uint64_t)MULTIPROCESSORS * (uint64_t)blocks_per_multiprocessor(kernel, threads, asked->shared);
    *error = cudaErrorCooperativeLaunchTooLarge;
    if (asked->cooperative && shape_size(shape_of(grid)) > resident)
        return phrase("a cooperative launch must fit on the device at once, and only %s do",
                      counted(resident, "block").text);
    return (Phrase){0};
}

static cudaError_t check_launch(const Kernel *kernel, const Configuration *asked, const Stream *stream) {
    cudaError_t error = cudaErrorInvalidResourceHandle;
    Phrase fault = !stream ? phrase("its stream was never created, or has been destroyed")
                   : stream->device != current_device()
                       ? phrase("its stream belongs to device %d, and device %d is current", stream->device,
                                current_device())
                       : launch_fault(kernel, asked, &error);
    if (!fault.text[0]) return cudaSuccess;
    Finding finding = {.kind = KIND_INVALID_LAUNCH, .place = site_place(&asked->site)};
    finding_say(finding.message, "the kernel never ran: %s", fault.text);
    finding_say(finding.detail, "%.80s was launched with a grid of %s and blocks of %s", kernel->name,
                name_shape(asked->grid).text, name_shape(asked->block).text);
    finding_say(finding.idea,
                "The configuration is <<<blocks, threads in a block, bytes of shared memory, stream>>>. A "
                "launch that breaks a limit does nothing, and only cudaGetLastError() says so.");
    return refuse_with(error, &finding);
}

static Region pack_arguments(const Function *function, void **arguments) {
    Region packed = {.address = LOCAL_WINDOW + slot_start(KERNEL_PARAMETER_SLOT, LOCAL_SLOT_BITS),
                     .bytes = allocate(function->parameter_size, 1),
                     .size = function->parameter_size,
                     .space = PTX_PARAMETER,
                     .device = EVERY_DEVICE,
                     .starts_defined = true};
    for (size_t i = 0; i < function->ptx->parameters.count; i++) {
        const PtxVariable *parameter = function->ptx->parameters.items[i];
        unchecked_copy(packed.bytes + function_offset_of(function, parameter), arguments[i], parameter->size);
    }
    return packed;
}

static Region *new_grid_workspace(void) {
    Region *workspace = memory_add_device(GRID_WORKSPACE_BYTES, 1);
    if (!workspace) out_of_memory();
    workspace->device = current_device();
    workspace->starts_defined = true;
    return workspace;
}

static uint64_t steps_or(int64_t set, int64_t usual) { return (uint64_t)(set ? set : usual); }

static uint64_t steps_left(const Work *launch) {
    uint64_t total = steps_or(probe_settings()->total_steps, default_total_steps);
    steps_spent += (uint64_t)launch_steps;
    if (steps_spent < total) return total - steps_spent;
    probe_event((RankEvent){.kind = EVENT_BUDGET_SPENT});
    Finding finding = {.kind = KIND_TIMEOUT, .place = site_place(&launch->site)};
    finding_say(finding.message, "kernels are launched without end");
    finding_say(finding.detail, "%.80s was still being launched when the simulator's budget ran out",
                launch->name);
    finding_say(
        finding.idea,
        "The loop around this launch never finds its reason to stop, or the input is too large to simulate.");
    probe_fatal(&finding);
}

typedef struct {
    Work work;
    Launch launch;
    Region *grid_workspace;
} KernelWork;

static bool advance_kernel(Work *work) {
    KernelWork *item = (KernelWork *)work;
    Launch *launch = &item->launch;
    uint64_t steps_before = launch->steps;
    if (launch->blocks_begun == 0) launch->most_steps = steps_left(work);
    launch->output = kernel_output();
    host_time_pause();
    bool ended = checks_run(launch);
    steps_spent += launch->steps - steps_before;
    probe_announce_steps(steps_spent);
    host_time_resume();
    if (!ended) return false;
    work->end += launch_time + (double)launch->steps * step_time;
    free(launch->parameters.bytes);
    if (item->grid_workspace) memory_retire(item->grid_workspace);
    return true;
}

static cudaError_t launch_kernel(const void *host_function, const Configuration *asked, void **arguments) {
    Kernel *kernel = NULL;
    Stream *stream = stream_named(asked->stream, current_device());
    TRY(fail_if_planned(FAILING_LAUNCH));
    note_device_used(current_device());
    TRY(find_kernel(host_function, &kernel));
    TRY(check_launch(kernel, asked, stream));
    if (kernel->function->ptx->parameters.count && !arguments)
        return refuse(cudaErrorInvalidValue, "the kernel's arguments are missing");
    int resident = blocks_per_multiprocessor(kernel, shape_size(shape_of(asked->block)), asked->shared);
    KernelWork *item = allocate(1, sizeof *item);
    item->work = (Work){.name = kernel->name, .site = asked->site, .advance = advance_kernel};
    item->grid_workspace = asked->cooperative ? new_grid_workspace() : NULL;
    item->launch = (Launch){.plan = {kernel->function, shape_of(asked->grid), shape_of(asked->block),
                                     (uint32_t)asked->shared, asked->site, ++launches},
                            .work = &item->work,
                            .parameters = pack_arguments(kernel->function, arguments),
                            .device = current_device(),
                            .peers = reachable_devices(current_device()),
                            .multiprocessors = MULTIPROCESSORS,
                            .resident_blocks = MULTIPROCESSORS * (uint32_t)resident,
                            .grid_workspace = item->grid_workspace ? item->grid_workspace->address : 0,
                            .stall_steps = steps_or(probe_settings()->stall_steps, default_stall_steps)};
    cudaDeviceGetLimit(&item->launch.heap_size, cudaLimitMallocHeapSize);
    /* With more blocks than fit at once, a kernel may count on their starting in order, as CUB's scan does.
     */
    item->launch.reversed =
        probe_settings()->order % 2 && shape_size(item->launch.plan.grid) <= item->launch.resident_blocks;
    if (!stream->blocking) warn_of_overtaken_upload(&item->launch);
    scheduler_enqueue(stream, &item->work);
    unwaited_note_kernel(item->work.ticket, &asked->site);
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    pushed[push_depth++ % DEEPEST_CONFIGURATION] =
        (Configuration){grid, block, shared, stream, false, site_here()};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream) {
    if (!push_depth) return set_error(cudaErrorMissingConfiguration);
    const Configuration *popped = &pushed[--push_depth % DEEPEST_CONFIGURATION];
    *grid = popped->grid;
    *block = popped->block;
    *shared = popped->shared;
    *stream = popped->stream;
    launch_site_expect(popped->site);
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream) {
    Site site = launch_site_take();
    ENTER;
    return launch_kernel(kernel, &(Configuration){grid, block, shared, stream, false, site}, arguments);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream) {
    Site site = launch_site_take();
    ENTER;
    return launch_kernel(func, &(Configuration){gridDim, blockDim, sharedMem, stream, false, site}, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
    ENTER;
    return launch_kernel(func, &(Configuration){gridDim, blockDim, sharedMem, stream, true, site_here()},
                         args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
    ENTER;
    Configuration asked = {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
                           false,           site_here()};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeClusterDimension)
            probe_unsupported(site_caller(), "thread block clusters");
        if (attribute->id == cudaLaunchAttributeCooperative) asked.cooperative = attribute->val.cooperative;
    }
    return launch_kernel(func, &asked, args);
}
