/* The benchmark's report as a roofline for each lab: arithmetic a second against arithmetic a byte, under the
 * card's peaks. */
#ifndef CLINIC_TIMING_ROOFLINE_H
#define CLINIC_TIMING_ROOFLINE_H

#include <jansson.h>

void write_roofline(const char *path, const json_t *report);

#endif
