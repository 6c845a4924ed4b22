/* Whose work each submission is: which row of the roster, or which team's rows. Where that would be a guess,
 * it is nobody's, and the instructor is told. */
#ifndef CLINIC_CLASS_BOOK_OWNERS_H
#define CLINIC_CLASS_BOOK_OWNERS_H

#include "class/book/roster.h"
#include "class/intake/student.h"

/* From the weakest evidence to the strongest. */
typedef enum { CLAIM_AS_MEMBER, CLAIM_BY_NAME, CLAIM_BY_ID } ClaimKind;

typedef struct {
    const Student *sender;
    ClaimKind kind;
    const char *team;    /* if it is a team's work; otherwise NULL */
    bool team_is_known;  /* the roster lists its members */
    bool has_foreign_id; /* the sender's id is not the student's, but a repository's or a part of theirs */
    time_t submitted;    /* as the roster has it, or 0 */
} Claim;

typedef LIST(Claim) Claims;

/* For each of the roster's people, their work, in the order of `senders`. */
Claims *owners_find(const Roster *roster, const Students *senders);

#endif
