/* Examines the machine for the troubles of set-up that learners meet, by trying each tool on a tiny program.
 */
#ifndef CLINIC_DOCTOR_DOCTOR_H
#define CLINIC_DOCTOR_DOCTOR_H

#include "clinic/doctor/exam.h"

/* Prints each exam's result, and returns the number of troubles. */
int doctor_report(void);

/* After the machine has failed a command: prints the first trouble that explains it, if there is one. */
void doctor_advise(void);

#endif
