/* The class page: who needs the instructor's attention, and what the class should be taught again. */
#ifndef CLINIC_CLASS_PAGES_CLASS_H
#define CLINIC_CLASS_PAGES_CLASS_H

#include "class/book/book.h"
#include "class/book/lineage.h"

void write_class_page(const Book *book, const Lineages *lineages, const char *out);

#endif
