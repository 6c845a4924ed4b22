/* Gradescope's submission_metadata.yml, which says whose each folder is. */
#ifndef CLINIC_CLASS_INTAKE_METADATA_H
#define CLINIC_CLASS_INTAKE_METADATA_H

#include "class/intake/unpack.h"

#include <jansson.h>

#define METADATA_FILE "submission_metadata.yml"

/* {folder: {"created_at": text, "submitters": [{"name", "sid", "email"}]}} */
json_t *metadata_read(const Item *file);

#endif
