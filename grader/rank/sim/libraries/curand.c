/* cuRAND's calls for the host. The default generator takes turns among 4,096 sequences, and gives the card's
 * own numbers. The other pseudorandom types give those numbers too, and so not the card's. */
#include "rank/sim/libraries/include/curand.h"
#include "rank/host/probe.h"
#include "rank/sim/libraries/xorwow.h"
#include "rank/sim/runtime/arguments.h"
#include "rank/sim/time/kernel_time.h"

#include <math.h>

enum { SEQUENCES = 4096 };

typedef struct {
    uint64_t turn;
    Xorwow sequences[SEQUENCES];
} Draws;

struct curandGenerator_st {
    bool on_host;
    cudaStream_t stream;
    uint64_t seed, offset;
    Draws *draws; /* NULL until it is used with this seed and offset. Queued work keeps the old one */
};

typedef enum { RANDOM_BITS, RANDOM_UNIFORM, RANDOM_NORMAL, RANDOM_LOG_NORMAL } Distribution;

typedef struct {
    GpuTask task;
    Distribution distribution;
    size_t size, count;
    double mean, deviation;
    Draws *draws;
    RegionSpan to;
    const char *name;
    Site site;
} RandomTask;

typedef struct {
    Work work;
    RandomTask call;
} RandomWork;

static Map generators;

static curandStatus_t reject(curandStatus_t status, const char *why) {
    Finding finding = refusal(KIND_CUDA_ERROR, "%s", why);
    finding_say(finding.idea,
                "A cuRAND call that fails does nothing, and says so only in the value that it returns.");
    probe_report(&finding);
    return status;
}

static curandStatus_t check_generator(curandGenerator_t generator) {
    return map_get(&generators, (uintptr_t)generator).number
               ? CURAND_STATUS_SUCCESS
               : reject(CURAND_STATUS_NOT_INITIALIZED,
                        "the generator was never created, or has been destroyed");
}

static Draws *start_draws(uint64_t seed, uint64_t offset) {
    Draws *draws = allocate(1, sizeof *draws);
    Xorwow state = xorwow_seeded(seed);
    xorwow_skip(&state, offset / SEQUENCES);
    for (unsigned i = 0; i < SEQUENCES; i++, xorwow_next_sequence(&state)) {
        draws->sequences[i] = state;
        if (i < offset % SEQUENCES) xorwow_next(&draws->sequences[i]);
    }
    draws->turn = offset;
    return draws;
}

/* Above 0, and at most 1. */
static double uniform(Xorwow *sequence, size_t size) {
    uint64_t first = xorwow_next(sequence);
    if (size == sizeof(float)) return fmaf((float)first, 0x1p-32F, 0x1p-33F);
    return (double)(first ^ (uint64_t)xorwow_next(sequence) << 21) * 0x1p-53 + 0x1p-54;
}

static void put(const RandomTask *call, void *to, size_t index, double value) {
    if (call->distribution >= RANDOM_NORMAL) value = value * call->deviation + call->mean;
    if (call->distribution == RANDOM_LOG_NORMAL) value = exp(value);
    if (call->size == sizeof(float))
        ((float *)to)[index] = (float)value;
    else
        ((double *)to)[index] = value;
}

/* Normal numbers come in pairs, by the Box-Muller method. */
static void fill(const RandomTask *call, void *to) {
    for (size_t i = 0; i < call->count; i++) {
        Xorwow *sequence = &call->draws->sequences[call->draws->turn++ % SEQUENCES];
        if (call->distribution == RANDOM_BITS) {
            ((uint32_t *)to)[i] = xorwow_next(sequence);
        } else if (call->distribution == RANDOM_UNIFORM) {
            put(call, to, i, uniform(sequence, call->size));
        } else {
            double radius = sqrt(-2 * log(uniform(sequence, call->size))),
                   angle = 2 * M_PI * uniform(sequence, call->size);
            put(call, to, i++, radius * sin(angle));
            put(call, to, i, radius * cos(angle));
        }
    }
}

static bool advance(Work *work) {
    const RandomTask *call = &((RandomWork *)work)->call;
    size_t bytes = call->count * call->size;
    fill(call, use_span(work, call->to, bytes, true));
    checks_filled(work, call->to, (uint32_t)bytes);
    work->end += library_time((double)bytes, 0, 0);
    return true;
}

static void enqueue(const GpuTask *task, Stream *stream) {
    RandomWork *item = allocate(1, sizeof *item);
    item->call = *(const RandomTask *)task;
    item->work = (Work){.name = item->call.name,
                        .site = item->call.site,
                        .advance = advance,
                        .kind = SPAN_KERNEL,
                        .engine = ENGINE_COMPUTE,
                        .share = 1};
    scheduler_enqueue(stream, &item->work);
}

static curandStatus_t generate(curandGenerator_t generator, void *to, RandomTask call) {
    Stream *stream = NULL;
    if (check_generator(generator)) return CURAND_STATUS_NOT_INITIALIZED;
    if (call.distribution >= RANDOM_NORMAL && call.count % 2)
        return reject(CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                      "normal numbers come in pairs, so their count must be even");
    if (!call.count) return CURAND_STATUS_SUCCESS;
    if (!generator->draws) generator->draws = start_draws(generator->seed, generator->offset);
    call.draws = generator->draws;
    if (generator->on_host) {
        Finding unused = {0};
        if (pointer_info(to).kind == MEMORY_DEVICE ||
            host_bytes_valid(to, call.count * call.size, &unused) < call.count * call.size)
            return reject(CURAND_STATUS_LAUNCH_FAILURE,
                          "a generator for the host needs host memory, with room for that many numbers");
        fill(&call, to);
        return CURAND_STATUS_SUCCESS;
    }
    call.task = (GpuTask){sizeof call, cudaGraphNodeTypeKernel, enqueue};
    call.name = runtime_call();
    call.site = site_here();
    bool queued = locate_argument("its output", to, call.count * call.size, &call.to) &&
                  !find_stream(generator->stream, &stream) && !submit(stream, &call.task);
    return queued ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define EVEN(name, T, how)                                                                                   \
    curandStatus_t name(curandGenerator_t generator, T *to, size_t count) {                                  \
        ENTER;                                                                                               \
        return generate(generator, to,                                                                       \
                        (RandomTask){.distribution = how, .size = sizeof(T), .count = count});               \
    }
#define BELL(name, T, how)                                                                                   \
    curandStatus_t name(curandGenerator_t generator, T *to, size_t count, T mean, T deviation) {             \
        ENTER;                                                                                               \
        return generate(generator, to,                                                                       \
                        (RandomTask){.distribution = how,                                                    \
                                     .size = sizeof(T),                                                      \
                                     .count = count,                                                         \
                                     .mean = mean,                                                           \
                                     .deviation = deviation});                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
EVEN(curandGenerate, unsigned, RANDOM_BITS)
EVEN(curandGenerateUniform, float, RANDOM_UNIFORM)
EVEN(curandGenerateUniformDouble, double, RANDOM_UNIFORM)
BELL(curandGenerateNormal, float, RANDOM_NORMAL)
BELL(curandGenerateNormalDouble, double, RANDOM_NORMAL)
BELL(curandGenerateLogNormal, float, RANDOM_LOG_NORMAL)
BELL(curandGenerateLogNormalDouble, double, RANDOM_LOG_NORMAL)

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
    ENTER;
    if (type >= CURAND_RNG_QUASI_DEFAULT) probe_unsupported(site_caller(), "cuRAND's quasirandom generators");
    *generator = allocate(1, sizeof **generator);
    map_slot(&generators, (uintptr_t)*generator)->number = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
    ENTER;
    curandCreateGenerator(generator, type);
    (*generator)->on_host = true;
    return CURAND_STATUS_SUCCESS;
}

#define ON_GENERATOR(name, parameters, ...)                                                                  \
    curandStatus_t name parameters {                                                                         \
        ENTER;                                                                                               \
        curandStatus_t status = check_generator(generator);                                                  \
        if (!status) __VA_ARGS__;                                                                            \
        return status;                                                                                       \
    }
/* Destroying a generator frees device memory, and so waits. */
ON_GENERATOR(curandDestroyGenerator, (curandGenerator_t generator), wait_for_device(current_device()),
             map_slot(&generators, (uintptr_t)generator)->number = false)
ON_GENERATOR(curandGenerateSeeds, (curandGenerator_t generator), generator->draws = NULL)
ON_GENERATOR(curandSetStream, (curandGenerator_t generator, cudaStream_t stream), generator->stream = stream)
ON_GENERATOR(curandSetPseudoRandomGeneratorSeed, (curandGenerator_t generator, unsigned long long seed),
             generator->seed = seed, generator->draws = NULL)
ON_GENERATOR(curandSetGeneratorOffset, (curandGenerator_t generator, unsigned long long offset),
             generator->offset = offset, generator->draws = NULL)
