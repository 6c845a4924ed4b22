/* Puts the gradebook's marks into the roster, and writes it as upload.csv. What a cell holds already stays
 * there, unless the instructor says otherwise. */
#ifndef CLINIC_CLASS_BOOK_FILL_H
#define CLINIC_CLASS_BOOK_FILL_H

#include "class/book/book.h"
#include "class/book/upload.h"

/* The values of --replace and --keep. They are remembered for the marks that the roster has now. */
typedef struct {
    Words replace, keep;
} Rulings;

void rulings_require_known(const Rulings *rulings, const People *people);
/* Exams that share a column give it their mean. A mark that does not go in gets a note. */
void fill_roster(Book *book, const Target *targets, const Rulings *rulings);
void write_upload(const Book *book, const char *out);

#endif
