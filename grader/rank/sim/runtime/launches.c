/* Launching kernels: checking the configuration, packing the arguments, and running a kernel with those that
 * it launches. */
#include "rank/sim/runtime/runtime.h"

#include "base/phrase.h"
#include "rank/host/host_time.h"
#include "rank/host/probe.h"
#include "rank/queue/launch_site.h"
#include "rank/queue/names.h"
#include "rank/queue/nvcc_abi.h"
#include "rank/queue/unwaited.h"
#include "rank/sim/checks/footprint.h"
#include "rank/sim/checks/wording.h"
#include "rank/sim/time/kernel_time.h"

#include <stdlib.h>
#include <string.h>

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

static int launches;

static void begin_case(void) { launches = 0; }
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
    if (block.z > (unsigned)LIMIT(MaxBlockDimZ))
        return phrase("a block can be at most %d threads deep in z", LIMIT(MaxBlockDimZ));
    if (grid.x > INT32_MAX) return phrase("a grid can have at most 2,147,483,647 blocks in x");
    if (grid.y > (unsigned)LIMIT(MaxGridDimY) || grid.z > (unsigned)LIMIT(MaxGridDimZ))
        return phrase("a grid can have at most 65,535 blocks in y and in z");
    uint64_t bound = kernel->function->ptx->most_threads;
    if (bound && threads > bound)
        return phrase("its __launch_bounds__ allow %s in a block", counted(bound, "thread").text);
    if (fixed > (uint64_t)LIMIT(MaxSharedMemoryPerBlock) ||
        asked->shared > kernel_most_dynamic_shared(kernel))
        return phrase("%s of shared memory are more than a block can have",
                      counted(fixed + asked->shared, "byte").text);
    *error = cudaErrorLaunchOutOfResources;
    if (threads > kernel_most_threads(kernel))
        return phrase("each thread needs %d registers and a block has %s, which is enough for %s",
                      kernel->registers, with_commas((uint64_t)LIMIT(MaxRegistersPerBlock)).text,
                      counted(kernel_most_threads(kernel), "thread").text);
    uint64_t resident = (uint64_t)LIMIT(MultiProcessorCount) *
                        (uint64_t)blocks_per_multiprocessor(kernel, threads, asked->shared);
    *error = cudaErrorCooperativeLaunchTooLarge;
    if (asked->cooperative && shape_size(shape_of(grid)) > resident)
        return phrase("a cooperative launch must fit on the device at once, and only %s do",
                      counted(resident, "block").text);
    return (Phrase){0};
}

static Finding invalid_launch(const Kernel *kernel, const Configuration *asked, Phrase fault, Place place) {
    Finding finding = {.kind = KIND_INVALID_LAUNCH, .place = place};
    finding_say(finding.message, "the kernel never ran: %s", fault.text);
    finding_say(finding.detail, "%.80s was launched with a grid of %s and blocks of %s", kernel->name,
                name_shape(asked->grid).text, name_shape(asked->block).text);
    finding_say(finding.idea,
                "The configuration is <<<blocks, threads in a block, bytes of shared memory, stream>>>. A "
                "launch that breaks a limit does nothing, and only cudaGetLastError() says so.");
    return finding;
}

static cudaError_t check_launch(const Kernel *kernel, const Configuration *asked, const Stream *stream) {
    cudaError_t error = cudaErrorInvalidResourceHandle;
    if (kernel->function->ptx->needs_cluster)
        probe_unsupported(site_place(&asked->site), "thread block clusters");
    Phrase fault = !stream ? phrase("its stream was never created, or has been destroyed")
                   : stream->device != current_device()
                       ? phrase("its stream belongs to device %d, and device %d is current", stream->device,
                                current_device())
                       : launch_fault(kernel, asked, &error);
    if (!fault.text[0]) return cudaSuccess;
    Finding finding = invalid_launch(kernel, asked, fault, site_place(&asked->site));
    return refuse_with(error, &finding);
}

static Region parameter_region(const void *bytes, uint32_t size) {
    Region packed = {.address = LOCAL_WINDOW + slot_start(KERNEL_PARAMETER_SLOT, LOCAL_SLOT_BITS),
                     .bytes = allocate(size, 1),
                     .size = size,
                     .space = PTX_PARAMETER,
                     .device = EVERY_DEVICE,
                     .starts_defined = true};
    memcpy(packed.bytes, bytes, size);
    return packed;
}

static Region *new_grid_workspace(int device) {
    Region *workspace = memory_add_device(GRID_WORKSPACE_BYTES, 1);
    if (!workspace) out_of_memory();
    workspace->device = device;
    workspace->starts_defined = true;
    return workspace;
}

typedef struct {
    GpuTask task;
    const void *host_function;
    const Kernel *kernel;
    Configuration asked;
    int device;
    uint8_t arguments[];
} KernelTask;

/* A kernel's children run after it, each with its own children, and those of the tail stream last. */
typedef struct {
    Work work;
    Launch launch;
    Region *grid_workspace;
    LIST(ChildLaunch) children; /* the next at the end */
    bool may_be_replayed;
} KernelWork;

static Launch new_launch(const Work *work, const Kernel *kernel, LaunchPlan plan, const void *arguments,
                         int device) {
    uint32_t multiprocessors = (uint32_t)LIMIT(MultiProcessorCount);
    uint32_t resident = multiprocessors * (uint32_t)blocks_per_multiprocessor(kernel, shape_size(plan.block),
                                                                              plan.dynamic_shared);
    /* With more blocks than fit at once, a kernel may count on their starting in order, as CUB's scan does.
     */
    return (Launch){.plan = plan,
                    .work = work,
                    .parameters = parameter_region(arguments, kernel->function->parameter_size),
                    .device = device,
                    .peers = reachable_devices(device),
                    .reversed = probe_settings()->order % 2 && shape_size(plan.grid) <= resident,
                    .reversed_warps = probe_settings()->conditions.reversed_warps,
                    .multiprocessors = multiprocessors,
                    .resident_blocks = resident,
                    .heap_size = device_heap_size()};
}

static void adopt_children(KernelWork *item) {
    Launch *parent = &item->launch;
    for (int last = true; last >= false; last--)
        for (size_t i = parent->children.count; i-- > 0;)
            if (parent->children.items[i].is_launched && parent->children.items[i].comes_last == last)
                LIST_ADD(item->children, parent->children.items[i]);
    free(parent->children.items);
}

static bool begin_next_child(KernelWork *item) {
    while (item->children.count) {
        ChildLaunch child = item->children.items[--item->children.count];
        Kernel kernel = {.name = plain_name(child.plan.kernel->ptx->name), .function = child.plan.kernel};
        Shape grid = child.plan.grid, block = child.plan.block;
        Configuration asked = {.grid = {grid.x, grid.y, grid.z},
                               .block = {block.x, block.y, block.z},
                               .shared = child.plan.dynamic_shared};
        Phrase fault = launch_fault(&kernel, &asked, &(cudaError_t){0});
        if (fault.text[0]) {
            Finding finding = invalid_launch(&kernel, &asked, fault, place_of(child.call, NULL, &child.plan));
            probe_report(&finding);
        } else {
            item->work.name = kernel.name;
            item->launch =
                new_launch(&item->work, &kernel, child.plan, child.arguments->bytes, item->launch.device);
            item->may_be_replayed = false;
        }
        memory_retire(child.arguments);
        if (!fault.text[0]) return true;
    }
    free(item->children.items);
    return false;
}

static bool run_launch(KernelWork *item) {
    Launch *launch = &item->launch;
    uint64_t steps_before = launch->steps;
    if (launch->blocks_begun == 0) {
        pace_launch(launch);
        kernel_time_prepare();
    }
    launch->output = kernel_output();
    host_time_pause();
    bool ended = (launch->blocks_begun == 0 && item->may_be_replayed && footprint_replay(launch));
    if (!ended && (ended = checks_run(launch)) && item->may_be_replayed) footprint_end(launch);
    pace_note_steps(launch->steps - steps_before);
    host_time_resume();
    return ended;
}

static bool advance_kernel(Work *work) {
    KernelWork *item = (KernelWork *)work;
    do {
        if (!run_launch(item)) return false;
        kernel_time_settle(&item->launch);
        work->end += item->launch.time.milliseconds;
        if (item->launch.time.share > work->share) work->share = item->launch.time.share;
        work->wave = item->launch.time.wave;
        free(item->launch.parameters.bytes);
        adopt_children(item);
    } while (begin_next_child(item));
    pace_launch_ended();
    if (item->grid_workspace) memory_retire(item->grid_workspace);
    return true;
}

/* Labs, profiles and followed threads need every step. */
static bool may_replay(const Work *work) {
    const Settings *settings = probe_settings();
    Clock all = device_clock(EVERY_DEVICE);
    for (uint32_t timeline = 0; timeline < TIMELINES; timeline++)
        if (all.ticks[timeline] > work->after.ticks[timeline]) return false;
    return settings->seconds && !settings->profile && !settings->inspection.thread_count;
}

static void enqueue_kernel(const GpuTask *task, Stream *stream) {
    const KernelTask *described = (const KernelTask *)task;
    const Configuration *asked = &described->asked;
    KernelWork *item = allocate(1, sizeof *item);
    item->work = (Work){.name = described->kernel->name,
                        .site = asked->site,
                        .advance = advance_kernel,
                        .kind = SPAN_KERNEL,
                        .engine = ENGINE_COMPUTE,
                        .wait = memory_is_shared_with_others() ? nap_without_lock : NULL};
    LaunchPlan plan = {described->kernel->function, shape_of(asked->grid), shape_of(asked->block),
                       (uint32_t)asked->shared,     asked->site,           ++launches};
    item->launch = new_launch(&item->work, described->kernel, plan, described->arguments, described->device);
    item->grid_workspace = asked->cooperative ? new_grid_workspace(described->device) : NULL;
    item->launch.grid_workspace = item->grid_workspace ? item->grid_workspace->address : 0;
    if (!stream->blocking) warn_of_overtaken_upload(&item->launch);
    scheduler_enqueue(stream, &item->work);
    item->may_be_replayed = !asked->cooperative && may_replay(&item->work);
    unwaited_note_kernel(item->work.ticket, &asked->site);
}

static cudaError_t describe_launch(const void *host_function, const Configuration *asked, void **arguments,
                                   GpuTask **task) {
    Kernel *kernel = NULL;
    TRY(find_kernel(host_function, &kernel));
    TRY(check_launch(kernel, asked, stream_named(asked->stream, current_device())));
    const Function *function = kernel->function;
    if (function->ptx->parameters.count && !arguments)
        return refuse(cudaErrorInvalidValue, "the kernel's arguments are missing");
    size_t size = sizeof(KernelTask) + function->parameter_size;
    KernelTask *described = allocate(size, 1);
    *described = (KernelTask){
        {size, cudaGraphNodeTypeKernel, enqueue_kernel}, host_function, kernel, *asked, current_device()};
    for (size_t i = 0; i < function->ptx->parameters.count; i++) {
        const PtxVariable *parameter = function->ptx->parameters.items[i];
        unchecked_copy(described->arguments + function_offset_of(function, parameter), arguments[i],
                       parameter->size);
    }
    *task = &described->task;
    return cudaSuccess;
}

cudaError_t make_kernel_task(const struct cudaKernelNodeParams *parameters, GpuTask **task) {
    REQUIRE_POINTER(parameters);
    Configuration asked = {.grid = parameters->gridDim,
                           .block = parameters->blockDim,
                           .shared = parameters->sharedMemBytes,
                           .site = site_here()};
    return describe_launch(parameters->func, &asked, parameters->kernelParams, task);
}

bool read_kernel_task(GpuTask *task, struct cudaKernelNodeParams *parameters) {
    if (task->enqueue != enqueue_kernel) return false;
    KernelTask *described = (KernelTask *)task;
    const Function *function = described->kernel->function;
    void **arguments = allocate(function->ptx->parameters.count, sizeof(void *));
    for (size_t i = 0; i < function->ptx->parameters.count; i++)
        arguments[i] =
            described->arguments + function_offset_of(function, function->ptx->parameters.items[i]);
    const Configuration *asked = &described->asked;
    *parameters = (struct cudaKernelNodeParams){(void *)described->host_function, asked->grid, asked->block,
                                                (unsigned)asked->shared,          arguments,   NULL};
    return true;
}

static cudaError_t launch_kernel(const void *host_function, const Configuration *asked, void **arguments) {
    GpuTask *task = NULL;
    TRY(fail_if_planned(FAILING_LAUNCH));
    note_device_used(current_device());
    TRY(describe_launch(host_function, asked, arguments, &task));
    launch_site_expect(asked->site); /* for a refusal, which would otherwise be at the kernel's own line */
    cudaError_t error = submit(stream_named(asked->stream, current_device()), task);
    launch_site_take();
    free(task);
    return error;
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
        if (attribute->id == cudaLaunchAttributeClusterDimension &&
            attribute->val.clusterDim.x * attribute->val.clusterDim.y * attribute->val.clusterDim.z > 1)
            probe_unsupported(site_caller(), "thread block clusters");
        if (attribute->id == cudaLaunchAttributeCooperative) asked.cooperative = attribute->val.cooperative;
    }
    return launch_kernel(func, &asked, args);
}
