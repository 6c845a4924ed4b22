/* Sees to it that a student's file is checked like any other. What can be made harmless is: the attributes
 * that switch a sanitizer off are ignored, and the student's own definitions reach nobody else (symbols.h).
 * What is left is a finding. It is judged by what the compiler made, so that no spelling hides it, and no
 * comment or string is taken for it. */
#ifndef CLINIC_BUILD_CHECKS_OFF_H
#define CLINIC_BUILD_CHECKS_OFF_H

#include "clinic/build/cache.h"
#include "clinic/build/symbols.h"

/* Adds the flags for a student's file. */
void keep_checks_on(Words *host_flags, Words *preprocessor);

/* Each of these returns false after adding a checks-off finding. The first must pass before an object goes
 * into the cache, since it reads a file that only a fresh compilation leaves. */
bool functions_are_checked(const Compilation *compilation, Findings *findings);
bool symbols_leave_checks_alone(const Objects *objects, Findings *findings);

#endif
