/* Names and other text that came from people, and the hashes that name stored things. */
#ifndef CLINIC_CLASS_BASICS_TEXT_H
#define CLINIC_CLASS_BASICS_TEXT_H

#include "submit/parcel.h"
#include "system/process.h"

#include <jansson.h>

/* Valid UTF-8, with '?' for any other byte. */
char *valid_text(const char *bytes);
/* For comparing names: without letter case or accents, and with one space for each run of punctuation. */
char *folded(const char *text);
/* Folded, and if it is a number, without the leading zeros that a spreadsheet drops. */
const char *folded_id(const char *id);
/* The folded words in order, so that "Last, First" equals "First Last". */
char *folded_name(const char *name);
char *trimmed(const char *text);

/* A number from a spreadsheet, with a decimal point or comma. */
bool read_number(const char *text, double *number);
char *number_text(double number); /* to two decimals at most */

char *hash_text(const char *text);
char *hash_parcel(const Parcel *parcel);

#endif
