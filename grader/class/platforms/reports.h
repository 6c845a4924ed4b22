/* The results of results.h, as the text that each platform reads. */
#ifndef CLINIC_CLASS_PLATFORMS_REPORTS_H
#define CLINIC_CLASS_PLATFORMS_REPORTS_H

#include <jansson.h>

const char *report_for_gradescope(const json_t *results);
const char *report_for_classroom(const json_t *results);
const char *report_for_autolab(const json_t *results);
const char *report_for_prairielearn(const json_t *results);

#endif
