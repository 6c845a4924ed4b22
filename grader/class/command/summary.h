/* What `clinic grade` tells the instructor on the terminal. */
#ifndef CLINIC_CLASS_COMMAND_SUMMARY_H
#define CLINIC_CLASS_COMMAND_SUMMARY_H

#include "class/book/amendments.h"
#include "class/book/upload.h"

/* Ends the process if the download holds no student. */
void announce_download(const Download *download, const char *path);
/* Of the class, or of `only`. Returns whether nothing is left for the instructor to decide. */
bool summarize(const Book *book, const Person *only, const Amendments *amendments, const Target *targets,
               const char *out);

#endif
