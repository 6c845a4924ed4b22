/* The platforms that run a packaged grader: what each is given, and what it wants back. */
#ifndef CLINIC_CLASS_PLATFORMS_PLATFORMS_H
#define CLINIC_CLASS_PLATFORMS_PLATFORMS_H

#include "base/words.h"
#include "clinic/course/parcel.h"

#include <jansson.h>

enum { USUAL_TIMEOUT_MINUTES = 10 };

typedef struct {
    const char *lab, *title, *image;
    Words files; /* the student's */
    int minutes;
    bool tune;
    Parcel grader; /* settings/, labs/ and private/ */
} Packing;

typedef struct {
    const char *name;
    int most_minutes;
    bool keeps_secrets; /* from students */
    bool runs_as_root;
    Parcel (*pack)(const Packing *packing);
    const char *(*advise)(const Packing *packing); /* what the instructor does with the package */
    const char *(*report)(
        const json_t *results); /* the text of its file of results, from those of results.h */
} Platform;

const Platform *platform_named(const char *name); /* fails if there is none */

#endif
