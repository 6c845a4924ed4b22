/* Reading and writing whole files, and listing folders. */
#ifndef CLINIC_SYSTEM_FILES_H
#define CLINIC_SYSTEM_FILES_H

#include "base/words.h"

#include <stdbool.h>
#include <stddef.h>

/* The contents and a closing NUL, or NULL if this is no regular file of at most 256 MiB. `size` may be NULL.
 */
char *read_file(const char *path, size_t *size);
Words file_lines(const char *path);            /* fails if it cannot be read */
char *file_line(const char *path, int number); /* from 1, for the caller to free; NULL if there is none */

void write_file(const char *path, const void *bytes, size_t size);
/* The same in one step, so that the file is never seen or left half written. It keeps its mode. */
void replace_file(const char *path, const void *bytes, size_t size);
typedef enum { MAY_BE_LOST, OUTLASTS_A_CRASH } Durability;
/* The same, but it returns false and sets errno where that would end the process. */
bool try_replace_file(const char *path, const void *bytes, size_t size, Durability durability);

bool is_file(const char *path);
bool is_folder(const char *path);
bool make_folders(const char *path);
void remove_tree(const char *path);
void copy_tree(const char *from, const char *to); /* the contents, without the modes */
Words folder_names(const char *folder);           /* in order, with no . or .. among them */
Words folder_entries(const char *folder);         /* paths, in the same order, less the hidden ones */

/* Like read_file, but text comes in UTF-8, with no byte-order mark, and with LF for CRLF. Other files come as
 * they are. */
char *read_plain_file(const char *path, size_t *size);

#endif
