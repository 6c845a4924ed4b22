/* Draws one warp's access: its lanes against the sectors of global memory, or the banks of shared memory. */
#ifndef CLINIC_REPORT_WARP_DRAWING_H
#define CLINIC_REPORT_WARP_DRAWING_H

#include "base/picture.h"

#include <stdio.h>

void draw_sectors(FILE *page, const Picture *picture);
void draw_banks(FILE *page, const Picture *picture);

#endif
