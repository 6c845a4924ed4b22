/* Files and paths for the command. Returned text is on the heap; the command is short-lived, so small
 * things are left for its exit to free. */
#ifndef CLINIC_SYSTEM_FILES_H
#define CLINIC_SYSTEM_FILES_H

#include "system/words.h"

#include <stdbool.h>
#include <stddef.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

/* For what is not the program's fault: wrong usage, a missing tool, a full disk. Exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, where the machine is at fault. The function that was named, if one was, then gives its advice. */
_Noreturn void fail_machine(const char *format, ...) __attribute__((format(printf, 1, 2)));
void on_machine_trouble(void (*advise)(void));

/* The contents and a closing NUL, or NULL if this is no regular file of at most 256 MiB. `size` may be NULL.
 */
char *read_file(const char *path, size_t *size);
void write_file(const char *path, const void *bytes, size_t size);
/* The same in one step, so that the file is never seen or left half written. It keeps its mode. */
void replace_file(const char *path, const void *bytes, size_t size);
bool is_file(const char *path);
bool is_folder(const char *path);
bool make_folders(const char *path);
void remove_tree(const char *path);
Words folder_entries(const char *folder); /* paths, in the order of their names, less the hidden ones */

char *real_path(const char *path); /* absolute and without links; unchanged if it does not exist */
char *folder_of(const char *path);
const char *name_of(const char *path);
const char *path_within(const char *path, const char *folder); /* the rest of the path, or NULL */
bool ends_with(const char *text, const char *end);
bool starts_with(const char *text, const char *start);

/* Cuts the next line, less its line end, off the front of `*text`. NULL when none is left. */
char *next_line(char **text);

/* A path in the kit, which is found from the running program's place: KIT/build/FOLDER/PROGRAM. */
char *kit_path(const char *relative);

/* A new, empty, private folder, removed when the process exits. */
char *scratch_folder(const char *purpose);
void scratch_remove(void);

#endif
