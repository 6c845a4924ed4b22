/* How the judge runs a lab's suite:
 *
 *     suite draw FOLDER             writes FOLDER/input-N for each case
 *     suite show FOLDER CASE        prints {"input": [...]}, with a line for each array of that case
 *     suite judge FOLDER [CASE]     reads FOLDER/answer-N for each case, or for that one, and prints a JSON
 *                                   array with null for a right answer, or else the evidence against it
 *
 * All read {"seed": N, "cases": [{"input": {...}, "number": N, "ranks": N, "where": "lab.json: case 1"},
 * ...]} from stdin. */
#ifndef CLINIC_SUITE_PROTOCOL_H
#define CLINIC_SUITE_PROTOCOL_H

/* Exit statuses. With the second, all that the suite printed is one error for the manifest's author. */
enum { SUITE_BROKEN = 2, SUITE_BAD_INPUT = 3 };

#endif
