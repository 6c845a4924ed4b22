/* What a student is told of their marks, in a few lines of plain text. */
#ifndef CLINIC_CLASS_BOOK_REMARKS_H
#define CLINIC_CLASS_BOOK_REMARKS_H

#include "class/book/book.h"

const char *remarks_on_exam(const Book *book, const Person *person, size_t exam);
const char *remarks_for(const Book *book, const Person *person); /* on every exam */

/* NULL if there are none. */
const char *remark_on_private_cases(const Exam *exam, const Score *score);

#endif
