/* How two texts differ, line by line, as diff sees it. Line ends and a byte-order mark make no difference. */
#ifndef CLINIC_COURSE_EDITS_H
#define CLINIC_COURSE_EDITS_H

#include "clinic/system/process.h"

/* Lines count from 0, and a span leaves out its end. An empty one is the gap before line `start`. */
typedef struct {
    int start, end;
} LineSpan;

typedef struct {
    LineSpan before, after;
} Edit;

typedef LIST(Edit) Edits;

typedef enum { SPACING_COUNTS, SPACING_IGNORED } Spacing;
Edits find_edits(const Words *before, const Words *after, Spacing spacing);

static inline int span_length(LineSpan span) { return span.end - span.start; }
/* Whether they overlap, or no line lies between them. */
static inline bool spans_touch(LineSpan a, LineSpan b) { return a.start <= b.end && b.start <= a.end; }

/* Whether an edit of `edited` changes `place`. A gap is changed by any edit that borders on it. */
bool span_disturbs(LineSpan edited, LineSpan place);
/* What a span has become: wider than it was, where an edit reaches over its ends. */
Edit follow_span(const Edits *edits, LineSpan place);

#endif
