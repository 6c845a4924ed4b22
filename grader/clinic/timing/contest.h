/* Times one lab's programs against each other. Each gets small inputs first, where a bug shows in a moment,
 * and one that goes wrong on any input gets no figures at all. */
#ifndef CLINIC_TIMING_CONTEST_H
#define CLINIC_TIMING_CONTEST_H

#include <jansson.h>
#include <stdint.h>

typedef struct {
    const char *code;    /* its name in the report */
    const char *program; /* or NULL, and then */
    const char *problem; /* says why */
} Contestant;

enum { MOST_CONTESTANTS = 2 };

typedef struct {
    const char *lab, *library_program;
    Contestant contestants[MOST_CONTESTANTS];
    size_t count;
    const json_t *peak;
    uint32_t seed;
} Contest;

/* The report's head: the toolkit, the number of devices, and the first one's peaks. */
json_t *measure_card(const char *program);
/* The lab's entry in the report. If the library fails, that is the machine's fault, and ends the process. */
json_t *hold_contest(Contest contest);

#endif
