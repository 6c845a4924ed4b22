/* Draws a finding's picture as SVG. Colours and the arrowhead come from the page that it stands in. */
#ifndef CLINIC_REPORT_DRAWING_H
#define CLINIC_REPORT_DRAWING_H

#include "base/picture.h"

#include <stdio.h>

/* A figure with its caption, or nothing for an empty picture. */
void draw_picture(FILE *page, const Picture *picture);

#endif
