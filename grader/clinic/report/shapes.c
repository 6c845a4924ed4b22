#include "clinic/report/shapes.h"

#include "clinic/report/markup.h"

void begin_figure(FILE *page, int height, const char *caption) {
    fprintf(page,
            "<figure><figcaption>%s</figcaption>\n<svg role='img' aria-label='%s' viewBox='0 0 %d %d'>\n",
            escaped(caption), escaped(caption), WIDTH, height);
}

void end_figure(FILE *page) { fputs("</svg></figure>\n", page); }

void draw_text(FILE *page, const char *look, double x, double y, const char *text) {
    fprintf(page, "<text class='%s' x='%.1f' y='%.1f'>%s</text>\n", look, x, y, escaped(text));
}

void draw_box(FILE *page, const char *look, double x, double y, double width, double height) {
    fprintf(page, "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>\n", look, x - width / 2,
            y - height / 2, width, height);
}
