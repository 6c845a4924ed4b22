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

typedef struct {
    FindingKind kind;
    Place place;
    char message[FINDING_TEXT]; /* the headline: "write past the end of shared memory" */
    char detail[FINDING_TEXT];  /* who did it, shown at the caret: "thread 0 of block 0 wrote ..." */
    char idea[FINDING_TEXT];    /* the rule that was broken, as full sentences and without the fix */
    int related_count;
    Related related[FINDING_MOST_RELATED];
    Picture picture;
} Finding;

typedef LIST(Finding) Findings;

/* Fills one of the three texts, cutting what does not fit. */
void finding_say(char field[static FINDING_TEXT], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a note at another place. Notes past FINDING_MOST_RELATED are dropped. */
void finding_relate(Finding *finding, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void finding_copy_notes(Finding *finding, const Finding *from);

/* Findings of one kind at one line count as one. */
bool findings_alike(const Finding *a, const Finding *b);

const char *finding_kind_name(FindingKind kind);
bool finding_kind_named(const char *name, FindingKind *kind);
bool place_same_line(Place a, Place b);

json_t *place_to_json(Place place);
Place place_from_json(const json_t *json);
json_t *finding_to_json(const Finding *finding);
/* The finding's file names point into `json`, which must outlive it. */
bool finding_from_json(json_t *json, Finding *finding);

#endif
