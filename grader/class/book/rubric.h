/* diagnoses.csv: the sheet in which the instructor marks each diagnosis against a rubric, and comments on it.
 * Every run reads it and writes it again, and keeps every cell, row and column that it does not fill in
 * itself. */
#ifndef CLINIC_CLASS_BOOK_RUBRIC_H
#define CLINIC_CLASS_BOOK_RUBRIC_H

#include "class/book/table.h"

typedef struct {
    const char *name;
    double points;
} Criterion;
typedef LIST(Criterion) Rubric;

/* From a sheet with the columns criterion and points; or the usual one, for NULL. */
Rubric rubric_read(const char *path);

typedef enum {
    DIAGNOSIS_EMPTY,
    DIAGNOSIS_UNMARKED,
    DIAGNOSIS_CHANGED /* since it was marked */,
    DIAGNOSIS_MARKED
} DiagnosisState;

typedef struct {
    DiagnosisState state;
    double *points; /* for each criterion, if it is marked */
    double percent;
    const char *comment; /* or NULL */
} DiagnosisMark;

typedef struct {
    Rubric rubric;
    Words headings;
    json_t *rows; /* {"STUDENT\nLAB": {heading: text}} */
} DiagnosisSheet;

/* A mark that is no number, or is too high, ends the process. */
DiagnosisSheet diagnoses_read(const char *out, Rubric rubric, const Ids *ids);

/* Brings a student's row up to date, and returns what the instructor has made of it. `text` is NULL for an
 * empty form. */
DiagnosisMark diagnoses_enter(DiagnosisSheet *sheet, const char *student, const char *name, const char *lab,
                              const char *text);

void diagnoses_save(const DiagnosisSheet *sheet, const char *out);

#endif
