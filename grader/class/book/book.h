/* The gradebook: for each person and each exam, which work counts, and the mark that it comes to. */
#ifndef CLINIC_CLASS_BOOK_BOOK_H
#define CLINIC_CLASS_BOOK_BOOK_H

#include "class/book/lateness.h"
#include "class/book/people.h"
#include "class/book/rubric.h"
#include "class/book/weights.h"
#include "class/intake/choose.h"
#include "class/work/exam.h"

typedef struct {
    Checks checks; /* its source is NULL if there is nothing to grade */
    Lateness lateness;
    const char *problem, *note, *diagnosis;
} MarkedAttempt;

typedef struct Mark {
    MarkedAttempt latest, on_time; /* the second only where the first is late */
    /* The rest is for book_settle. */
    const MarkedAttempt *counted; /* or NULL */
    bool has_value, needs_attention;
    double value;
    bool asks_for_diagnosis; /* and then: */
    DiagnosisMark diagnosis;
    const char *notes, *public_notes; /* for the instructor and for the student; or NULL */
} Mark;

typedef struct {
    GradingPlan *plan;
    LatePolicy policy;
    Roster *roster; /* or NULL */
    LIST(Exam) exams;
    People people;
    json_t *carried;   /* see carried.h */
    json_t *forgotten; /* see received.h */
    Weights weights;
    Rubric rubric;
    double highest_mark; /* that may be set by hand */
} Book;

void book_list_people(Book *book, const Students *senders);
/* Adds everybody's work to the plan. The people and the exams must be there already. */
void book_enter(Book *book, const Course *course);
/* Works out every mark from the results that the store has now. */
void book_settle(Book *book, const json_t *hand_marks, DiagnosisSheet *diagnoses);

/* Whether an exam is a tune stage that counts in its lab's mark, and so has no column in the roster. */
bool is_part_of_lab(const Book *book, const Exam *exam);

Ids book_ids(const Book *book);

/* NULL unless it says something that the empty form does not. */
const char *written_diagnosis(const Exam *exam, const MarkedAttempt *attempt);

/* All that the instructor should know of one person, or "". */
const char *person_notes(const Book *book, const Person *person);
bool person_needs_attention(const Book *book, const Person *person);
bool person_sent_nothing(const Book *book, const Person *person);

#endif
