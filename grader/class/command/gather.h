/* The first step of `clinic grade`: adds what the instructor has given now to what earlier runs took in. */
#ifndef CLINIC_CLASS_COMMAND_GATHER_H
#define CLINIC_CLASS_COMMAND_GATHER_H

#include "class/book/book.h"

/* Lists the book's people, and returns all their work. Nothing is saved yet. The operand in `arguments`
 * becomes the class's download, which is the one that a later run reads again. */
Students gather_work(Book *book, const Course *course, json_t *arguments, const char *out);

#endif
