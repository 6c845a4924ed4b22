/* A student's change against their starter, as a part of their report. */
#ifndef CLINIC_CLASS_PAGES_CHANGE_H
#define CLINIC_CLASS_PAGES_CHANGE_H

#include "clinic/course/work.h"

#include <stdio.h>

void write_change(FILE *page, const StudentWork *work);

#endif
