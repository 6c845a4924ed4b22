/* Telling a student's source file when it does not have the name that the lab asks for. */
#ifndef CLINIC_CLASS_INTAKE_MISNAMED_H
#define CLINIC_CLASS_INTAKE_MISNAMED_H

#include <stdbool.h>

/* By its name alone: a source, a header, or plain text. */
bool may_hold_code(const char *name);
/* A source file, whatever its ending. A header is not one. */
bool is_program_text(const char *name, const char *text);

/* "dot (1).cu" and "dot.cu.txt", which a browser or an editor makes of "dot.cu". */
bool is_renamed_copy(const char *name, const char *wanted);
/* "rossi_dot.cu" recalls "dot.cu". */
bool recalls_name(const char *name, const char *wanted);
/* Whether the text defines a function that `starter` offers to the rest of the program. */
bool does_the_job_of(const char *text, const char *starter);

#endif
