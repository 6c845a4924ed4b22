/* Names and other text that came from people, and the hashes that name stored things. */
#ifndef CLINIC_CLASS_BASICS_TEXT_H
#define CLINIC_CLASS_BASICS_TEXT_H

#include "clinic/course/parcel.h"
#include "clinic/system/hash.h"
#include "clinic/system/process.h"

#include <jansson.h>

/* Valid UTF-8, with '?' for any other byte. */
char *valid_text(const char *bytes);
/* The same, but any other byte is read as Windows-1252, in which a spreadsheet adds to a file of UTF-8. */
char *typed_text(const char *bytes);
/* iconv's name for the UTF-16 that a byte-order mark announces, or NULL if there is no such mark. */
const char *utf16_of(ParcelFile file);
/* Its bytes are NULL if the file is not in the encoding `from`. */
ParcelFile recoded(ParcelFile file, const char *from, const char *to);
char *readable_text(ParcelFile file); /* valid UTF-8, from that or from UTF-16 */
/* Without letter case, and the same however its accents are encoded. */
char *caseless(const char *text);
/* For comparing names: without letter case or accents, and with one space for each run of punctuation. */
char *folded(const char *text);
char *squeezed(const char *text); /* folded, and without the spaces */
/* Without the ".0" or ".00" that a spreadsheet or a script adds to a number. */
const char *whole_id(const char *id);
/* Whole and folded, and if it is a number, without the leading zeros that a spreadsheet drops. */
const char *folded_id(const char *id);
/* The folded words in order, so that "Last, First" equals "First Last". */
char *folded_name(const char *name);
char *trimmed(const char *text);

/* A number from a spreadsheet, with a decimal point or comma, or in the form "8.25E+01". "1,000" has two
 * readings, and is refused. */
bool read_number(const char *text, double *number);
/* The same text, or the same number in another spelling. False if either is NULL. */
bool same_value(const char *a, const char *b);
char *number_text(double number); /* to two decimals at most */

char *hash_parcel(const Parcel *parcel);

#endif
