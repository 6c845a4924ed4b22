/* A thread's last steps beside its source, to step through on a page. It needs no script: each step is a
 * radio button, which the arrow keys move between, and a style rule marks its line. */
#ifndef CLINIC_REPORT_STEPPER_H
#define CLINIC_REPORT_STEPPER_H

#include "clinic/judge/verdict.h"

#include <stdio.h>

void write_steppers(FILE *page, const Verdict *verdict);

#endif
