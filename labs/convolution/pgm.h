/* Reads and writes grey pictures in the PGM format: as text (P2) or as bytes (P5), with up to 256 shades. */
#ifndef PGM_H
#define PGM_H

#include "arrays.h"
#include "lines.h"

#include <ctype.h>
#include <errno.h>

enum { PGM_LONGEST_SIDE = 16384, PGM_WHITE = 255, PGM_TOO_LARGE = 1 << 20 };

/* Takes the character after the number too. Returns -1 if there is no number. */
static int pgm_number(FILE *file) {
    int next = getc(file), value = -1;
    for (bool in_comment = false; next != EOF && (in_comment || next == '#' || isspace(next));
         next = getc(file))
        in_comment = next == '#' || (in_comment && next != '\n' && next != '\r');
    for (; isdigit(next); next = getc(file))
        if (value < PGM_TOO_LARGE) value = 10 * (value < 0 ? 0 : value) + next - '0';
    if (next == '#') ungetc(next, file);
    return next == EOF || next == '#' || isspace(next) ? value : -1;
}

/* Returns what is wrong, or NULL. */
static const char *pgm_parse(FILE *file, Arrays *input) {
    int first = getc(file);
    if (first == 0xEF && getc(file) == 0xBB && getc(file) == 0xBF) first = getc(file); /* a byte-order mark */
    while (isspace(first)) first = getc(file);
    if (first == 0xFF || first == 0xFE) return "it is a JPEG, or text in UTF-16. Save it as a PGM picture";
    int form = first == 'P' ? getc(file) : 0;
    if (form != '2' && form != '5') return "it is not a PGM picture, which begins with P2 or P5";
    int columns = pgm_number(file), rows = pgm_number(file), white = pgm_number(file);
    if (columns < 1 || rows < 1 || columns > PGM_LONGEST_SIDE || rows > PGM_LONGEST_SIDE)
        return "its width and height must be from 1 to 16384";
    if (white < 1 || white > PGM_WHITE) return "its value for white must be from 1 to 255";
    *ARRAY_ADD(input, "columns", int, 1) = columns;
    float *pixels = ARRAY_ADD(input, "picture", float, rows *columns);
    for (int i = 0; i < rows * columns; i++) {
        int shade = form == '2' ? pgm_number(file) : getc(file);
        if (shade < 0 || shade > white)
            return shade < 0 && feof(file) ? "it ends before its last pixel"
                                           : "a pixel is not a number from 0 to the value for white";
        int scaled = (shade * PGM_WHITE + white / 2) / white;
        pixels[i] = (float)scaled;
    }
    return NULL;
}

/* Adds the arrays "columns" and "picture". */
static void pgm_read(const char *path, Arrays *input, char error[LINES_ERROR]) {
    FILE *file = fopen(path, "rb");
    const char *fault = file ? pgm_parse(file, input) : strerror(errno);
    if (file && ferror(file)) fault = strerror(errno);
    if (fault) snprintf(error, LINES_ERROR, "%.300s: %s", path, fault);
    if (file) fclose(file);
}

/* Returns errno, or 0. */
static int pgm_write(const char *path, const double *pixels, int rows, int columns) {
    FILE *file = fopen(path, "wb");
    if (!file) return errno;
    fprintf(file, "P5\n%d %d\n%d\n", columns, rows, PGM_WHITE);
    for (int i = 0; i < rows * columns; i++) putc((int)pixels[i], file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written ? 0 : errno;
}

#endif
