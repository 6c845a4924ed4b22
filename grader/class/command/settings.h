/* The options of a run stay with its results, so that a later run gives the same marks without repeating
 * them. Each lab has its own: one lab's deadline is not the next one's. */
#ifndef CLINIC_CLASS_COMMAND_SETTINGS_H
#define CLINIC_CLASS_COMMAND_SETTINGS_H

#include "base/words.h"

#include <jansson.h>

/* `given`, and all that it leaves out from the earlier run. It says which those are, and sets the time zone
 * that they were given in. */
json_t *settings_with_earlier(json_t *given, const char *store);
void settings_keep(const json_t *arguments, const char *store, const Words *labs);

/* The download of the last run, or NULL. */
const char *settings_last_download(const char *store);
/* The file that an option names, or NULL. Once the instructor's own is gone, it is the store's copy. */
const char *settings_file(const json_t *arguments, const char *option, const char *store);

#endif
