/* The names of files. Returned text is on the heap; the command is short-lived, so small things are left for
 * its exit to free. */
#ifndef CLINIC_SYSTEM_PATHS_H
#define CLINIC_SYSTEM_PATHS_H

char *real_path(const char *path); /* absolute and without links; unchanged if it does not exist */
char *folder_of(const char *path);
const char *name_of(const char *path);
const char *path_within(const char *path, const char *folder); /* the rest of the path, or NULL */

/* A path in the kit, which is found from the running program's place: KIT/build/FOLDER/PROGRAM. */
char *kit_path(const char *relative);

#endif
