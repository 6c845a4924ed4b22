/* What a class's results for one exam add up to. */
#ifndef CLINIC_CLASS_PAGES_TALLY_H
#define CLINIC_CLASS_PAGES_TALLY_H

#include "class/book/book.h"
#include "class/book/lineage.h"

enum { SPREAD_BINS = 11 }; /* the last holds full marks alone */

typedef struct {
    const char *name;
    int ranks, passed;
    bool is_private;
} CaseTally;

typedef struct {
    const char *kind, *message, *idea;
    const char *pattern; /* the kind and the message, less its numbers and names */
    int students;
    const Person *last;
} FindingTally;

/* One spelling of a planted bug, and those who lost marks with its lines still as they were dealt. */
typedef struct {
    int number;
    const char *name, *title;
    LIST(const Person *) people;
} BugTally;

typedef struct {
    const Exam *exam;
    int marked, checked; /* the second leaves out marks that are by hand alone */
    double mean, median;
    int spread[SPREAD_BINS];
    LIST(CaseTally) cases;
    LIST(FindingTally) findings; /* the commonest first */
    LIST(BugTally) survivors;    /* by their numbers */
    Likenesses likenesses;
} Tally;

/* A tune stage has no lineages. */
Tally tally_exam(const Book *book, size_t exam, const Lineages *lineages);

#endif
