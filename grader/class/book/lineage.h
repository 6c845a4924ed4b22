/* Which starter a student's work began from, and whose work is like another's. These are things for a person
 * to look at, and no mark depends on them. */
#ifndef CLINIC_CLASS_BOOK_LINEAGE_H
#define CLINIC_CLASS_BOOK_LINEAGE_H

#include "class/book/book.h"
#include "clinic/course/work.h"

typedef struct {
    const Person *person;
    const MarkedAttempt *attempt;
    StudentWork work;      /* the files that count, beside the starter that they began from */
    Deal named;            /* in them */
    const char *text;      /* of them all */
    Words ids, folded_ids; /* that the student goes by */
} Lineage;
typedef LIST(Lineage) Lineages;

/* One for each person, in their order. Its `attempt` is NULL where no work counts. */
Lineages lineages_trace(const Book *book, size_t exam);

typedef struct {
    LIST(const Person *) people;
    const char *what;
} Likeness;
typedef LIST(Likeness) Likenesses;

/* Also those whose diagnosis is empty. */
Likenesses find_likenesses(const Book *book, size_t exam, const Lineages *lineages);

#endif
