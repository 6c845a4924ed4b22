/* Empties the functions of a starter, for a student who would rather write them than mend them. It follows
 * only brackets, comments and quotes: at the top level, a brace after a parenthesis opens a function's body.
 */
#ifndef CLINIC_COURSE_BLANK_H
#define CLINIC_COURSE_BLANK_H

#define BLANK_MARK "/* Your code goes here. */"

/* The file's name tells C from C++, and a header from a source file. */
char *blank_source(const char *name, const char *text);

#endif
