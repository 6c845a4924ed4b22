/* Guesses a manifest for an assignment that an instructor has already, from the names of its files. */
#ifndef CLINIC_COURSE_ADOPTION_H
#define CLINIC_COURSE_ADOPTION_H

/* Its text; or NULL if the folder has no source file. */
const char *first_manifest(const char *folder);

#endif
