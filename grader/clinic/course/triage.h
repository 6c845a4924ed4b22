/* Tells which planted bug a finding comes from. Kind and line are not enough, since lines move and wrong
 * answers have none, so it also asks which case is shown, and which of the bugs' places the student has left
 * as they were. */
#ifndef CLINIC_COURSE_TRIAGE_H
#define CLINIC_COURSE_TRIAGE_H

#include "clinic/course/work.h"
#include "clinic/judge/judge.h"

typedef enum {
    PLACE_UNTOUCHED,
    PLACE_EDITED_NEARBY, /* and so perhaps cured another way */
    PLACE_EDITED,
    PLACE_REWRITTEN, /* the code is the student's own, and the hints would not fit it */
} PlaceState;

typedef struct {
    const Bug *bug; /* NULL if the fault is the student's own */
    PlaceState state;
    bool fits; /* false if the bug is still there, but alone gives another finding */
} Suspect;

bool is_rewritten(const StarterFile *file, const Edits *edits); /* so much of it is gone */

PlaceState place_state(const StudentWork *work, const Bug *bug);
/* Whether the bug alone gives the verdict's first finding: of this kind, in this case, at what has become of
 * this line. */
bool gives_finding(const StudentWork *work, const Bug *bug, const Verdict *verdict);
Suspect find_suspect(const StudentWork *work, const Verdict *verdict);

#endif
