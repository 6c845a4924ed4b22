/* What a roster's column is out of, as far as the roster itself says. */
#ifndef CLINIC_CLASS_BOOK_SCALE_H
#define CLINIC_CLASS_BOOK_SCALE_H

#include "class/book/roster.h"

typedef struct {
    const char *title;   /* the heading in lower case, without what a platform has added */
    const char *points;  /* a number above 0, as it is written there; or NULL */
    bool is_gradebook_s; /* the column is an assignment of a platform's gradebook */
    bool is_closed;      /* a total, or of another kind that takes no points */
} Scale;

Scale scale_of(const Roster *roster, int column);

#endif
