/* The pieces of SVG that pictures are made of. `look` is a class from the page's style sheet. */
#ifndef CLINIC_REPORT_SHAPES_H
#define CLINIC_REPORT_SHAPES_H

#include <stdio.h>

enum { WIDTH = 760, MIDDLE = WIDTH / 2 };

void begin_figure(FILE *page, int height, const char *caption);
void end_figure(FILE *page);

/* Shapes are placed by their centres. */
void draw_text(FILE *page, const char *look, double x, double y, const char *text);
void draw_box(FILE *page, const char *look, double x, double y, double width, double height);

#endif
