/* The finding: the one type that checkers hand to reports. It is a plain value that owns nothing. */
#ifndef CLINIC_BASE_FINDING_H
#define CLINIC_BASE_FINDING_H

#include "base/memory.h"
#include "base/picture.h"

#include <jansson.h>
#include <stdbool.h>

typedef enum {
    KIND_BUILD_ERROR,
    KIND_OUT_OF_BOUNDS,
    KIND_INVALID_POINTER,
    KIND_UNINITIALIZED,
    KIND_RACE,
    KIND_DIVERGENT_SYNC,
    KIND_INVALID_LAUNCH,
    KIND_CUDA_ERROR,
    KIND_UNDEFINED_BEHAVIOR,
    KIND_LEAK,
    KIND_DEADLOCK,
    KIND_COLLECTIVE_MISMATCH,
    KIND_TYPE_MISMATCH,
    KIND_UNRECEIVED_MESSAGE,
    KIND_BUFFER_IN_USE,
    KIND_CRASH,
    KIND_TIMEOUT,
    KIND_WRONG_ANSWER,
    KIND_METHOD,
    KIND_OVER_BUDGET,
    KIND_MPI_ERROR,
    KIND_CHECKS_OFF,
    KIND_COMPILER_WARNING, /* this and the next are warnings, which cost no marks */
    KIND_LIKELY_MISTAKE,
    KIND_COUNT
} FindingKind;

enum { FINDING_TEXT = 512, FINDING_MOST_RELATED = 16 };

/* A place in a source file. `file` is NULL, and a number 0, where it is not known. */
typedef struct {
    const char *file;
    int line, column;
} Place;

typedef struct {
    Place place;
    char note[FINDING_TEXT];
} Related;

/* A GPU thread, in a way that finds it again when the case is run once more. */
typedef struct {
    int launch;    /* counted on its rank from 1, in the case; 0 for every launch */
    int64_t block; /* both count x first, then y, then z */
    int thread;
    int line;       /* of the step that matters, or 0 */
    int64_t offset; /* in its array, of the access that this step makes; or NO_OFFSET */
    bool writes;    /* so a read of the same element, as in +=, is not yet that step */
} GpuThread;

#define NO_OFFSET INT64_MIN
enum { FINDING_MOST_THREADS = 2 };

typedef struct {
    FindingKind kind;
    Place place;
    char message[FINDING_TEXT]; /* the headline: "write past the end of shared memory" */
    char detail[FINDING_TEXT];  /* who did it, shown at the caret: "thread 0 of block 0 wrote ..." */
    char idea[FINDING_TEXT];    /* the rule that was broken, as full sentences and without the fix */
    int related_count;
    Related related[FINDING_MOST_RELATED];
    Picture picture;
    int rank; /* that found it; the command fills this in */
    int thread_count;
    GpuThread threads[FINDING_MOST_THREADS]; /* the one at fault, and in a race the other */
} Finding;

typedef LIST(Finding) Findings;

/* Fills one of the three texts, cutting what does not fit. */
void finding_say(char field[static FINDING_TEXT], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a note at another place. Notes past FINDING_MOST_RELATED are dropped. */
void finding_relate(Finding *finding, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void finding_add_thread(Finding *finding, GpuThread thread);
void finding_copy_notes(Finding *finding, const Finding *from);

/* Findings of one kind at one line count as one. */
bool findings_alike(const Finding *a, const Finding *b);

static inline bool is_warning(const Finding *finding) { return finding->kind >= KIND_COMPILER_WARNING; }

const char *finding_kind_name(FindingKind kind);
bool finding_kind_named(const char *name, FindingKind *kind);
bool place_same_line(Place a, Place b);

json_t *place_to_json(Place place);
Place place_from_json(const json_t *json);
json_t *gpu_threads_to_json(const GpuThread *threads, int count);
int gpu_threads_from_json(const json_t *json, GpuThread threads[static FINDING_MOST_THREADS]);
json_t *finding_to_json(const Finding *finding);
/* The finding's file names point into `json`, which must outlive it. */
bool finding_from_json(json_t *json, Finding *finding);

#endif
