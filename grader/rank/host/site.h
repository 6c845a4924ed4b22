/* Where a call came from. Taking a site is cheap; only a finding pays for turning it into a line. Programs
 * are linked at a fixed address (-no-pie), so a site means the same in every rank and may be sent between
 * them. */
#ifndef CLINIC_RANK_HOST_SITE_H
#define CLINIC_RANK_HOST_SITE_H

#include "base/finding.h"

#include <stddef.h>
#include <stdint.h>

enum { SITE_DEPTH = 32 };

/* Return addresses within the program, innermost first; the unused ones are 0. */
typedef struct {
    uint32_t returns[SITE_DEPTH];
} Site;

Site site_here(void);
/* Slower, but also sees through libraries and signal handlers, which keep no frame pointers. */
Site site_unwound(void);
/* Whether a shared library with this in its name is among the callers. */
bool called_through(const char *library);
/* From return addresses that were taken elsewhere. */
Site site_of(void *const *returns, size_t count);

/* The line to blame: the innermost in a student's file, or else the innermost outside the system's folders.
 */
Place site_place(const Site *site);
Place site_caller(void); /* the place of site_here() */

/* The return address of the innermost call that the program's own code made, or 0. */
uint32_t site_innermost_with_line(const Site *site);
struct Dwarf *program_debug_information(void); /* may be NULL */

typedef enum { OWNER_SYSTEM, OWNER_PROGRAM, OWNER_STUDENT } Owner;

/* Whose code a source file is. */
Owner file_owner(const char *file);
/* The file's absolute path without links or dots. The text is never freed. */
const char *file_path(const char *file);

#endif
