/* The rows of the gradebook: everybody who is enrolled or has sent something, each with all their work. */
#ifndef CLINIC_CLASS_BOOK_PEOPLE_H
#define CLINIC_CLASS_BOOK_PEOPLE_H

#include "class/book/owners.h"

#include <jansson.h>

typedef struct {
    const char *id, *name;
    const Enrolled *enrolled; /* or NULL */
    Claims work;              /* oldest first */
    const char *doubt;        /* about whose the work is, for the instructor to settle; or NULL */
    struct Mark *marks;       /* one for each exam */
} Person;

typedef LIST(Person) People;

/* In the order of their ids. `roster` may be NULL. */
People people_list(const Roster *roster, const Students *senders);
void people_sort(People *people);
/* {other id: id}. A student's row has had another id if the roster came later than their work. */
json_t *people_aliases(const People *people);
/* {the id that it sent work under: its name} of each team whose id is not that of a member who sent it. */
json_t *people_teams(const People *people);

bool people_has_id(const People *people, const char *id);
/* By id or by name; NULL if there is none. More than one ends the process. */
const Person *people_find(const People *people, const char *who);
const Person *people_require(const People *people, const char *who);

#endif
