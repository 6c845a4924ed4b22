/* All that has come in for one set of results, kept in their store. A later download or an emailed file adds
 * to it, so grading some of the class never loses the rest. */
#ifndef CLINIC_CLASS_INTAKE_RECEIVED_H
#define CLINIC_CLASS_INTAKE_RECEIVED_H

#include "class/intake/student.h"

bool received_is_kept(const char *store);
/* Oldest first. One who has sent different work at different times is there once for each. */
Students received_read(const char *store);
void received_save(const char *store, const Students *received);

/* `senders` are those of one download. Work that is there already keeps its place, so giving an old download
 * again undoes nothing. */
void received_add(Students *received, const Students *senders);
/* So that what was sent for one lab is never taken for the answer to another that is graded later. */
void received_note_labs(Students *received, const Words *labs);

#endif
