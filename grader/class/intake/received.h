/* All that has come in for one set of results, kept in their store. A later download or an emailed file adds
 * to it, so grading some of the class never loses the rest. */
#ifndef CLINIC_CLASS_INTAKE_RECEIVED_H
#define CLINIC_CLASS_INTAKE_RECEIVED_H

#include "class/intake/student.h"

#include <jansson.h>

bool received_is_kept(const char *store);
/* Oldest first. One who has sent different work at different times is there once for each. */
Students received_read(const char *store);
/* {fingerprint: true} of the work that the instructor has dropped, which a download may still hold. */
json_t *received_forgotten(const char *store);
void received_save(const char *store, const Students *received, json_t *forgotten);

/* `senders` are those of one download. Work that is there already keeps its place, so giving an old download
 * again undoes nothing. */
void received_add(Students *received, const Students *senders);
/* `labs` are those that the instructor has named for this run, if any. */
void received_mark_other_labs(Students *received, const Words *labs);
/* The same whenever the same sender's same work is read. */
const char *received_fingerprint(const Student *sender);
/* So that what was sent for one lab is never taken for the answer to another that is graded later. */
void received_note_labs(Students *received, const Words *labs);

#endif
