/* A CSV file as a spreadsheet saves it. Each cell knows its place in the file, so that some can be changed
 * and every other byte kept. */
#ifndef CLINIC_CLASS_BASICS_SHEET_H
#define CLINIC_CLASS_BASICS_SHEET_H

#include "clinic/system/process.h"

#include <stdio.h>

enum { NO_COLUMN = -1 };

typedef struct {
    const char *text; /* trimmed */
    size_t start, end;
    const char *replacement;
} SheetCell;

typedef struct {
    LIST(SheetCell) cells;
    size_t line, cells_read;
} Row;

typedef struct {
    const char *path, *bytes; /* in UTF-8, or in whatever one byte a letter the file had */
    const char *utf16;        /* the file's own encoding, or NULL */
    size_t size;
    char separator;
    LIST(Row) rows;
    size_t header; /* the rows above it are titles */
} Sheet;

/* The header is the first row that has one of the folded `headings`, which end with NULL. The separator is
 * the comma, semicolon or tab that gives it the most columns. If there is none, the process ends with
 * `advice`. */
Sheet sheet_open(const char *path, const char *const *headings, const char *advice);
/* The column under the first of `headings` that is there, in any letter case or spacing; or NO_COLUMN. */
int sheet_column(const Sheet *sheet, const char *const *headings);
#define SHEET_COLUMN(sheet, ...) sheet_column(sheet, (const char *const[]){__VA_ARGS__, NULL})
int sheet_width(const Sheet *sheet);
const char *sheet_cell(const Sheet *sheet, size_t row, int column); /* "" where there is none */

/* `text` is written as it is, so it comes from csv_cell. The row grows if it must. */
void sheet_set(Sheet *sheet, size_t index, int column, const char *text);
void sheet_save(const Sheet *sheet, const char *path);

/* Quoted where it needs to be, and never taken for a formula. */
const char *csv_cell(const char *text);
const char *csv_quoted(const char *text); /* only quoted: for what the instructor typed */
/* What csv_cell was given, from the text of a cell that has been read. */
const char *csv_unguarded(const char *text);

#endif
