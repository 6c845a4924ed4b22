/* The exams. Those of the kit's own tools come in order: each counts on the ones before it. */
#ifndef CLINIC_DOCTOR_EXAM_H
#define CLINIC_DOCTOR_EXAM_H

#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

typedef struct {
    const char *found; /* NULL if the exam does not apply to this machine */
    const char *cure;  /* one command; NULL if all is well */
} ExamResult;

ExamResult examine_room(void);
ExamResult examine_tools(void);
ExamResult examine_nvcc(void);
ExamResult examine_sanitizers(void);
ExamResult examine_mpi(void);

/* What the kit does not use, but a learner who types commands from a tutorial would. */
ExamResult examine_plain_nvcc(void);
ExamResult examine_plain_mpiexec(void);

ExamResult examine_spare_room(void);
ExamResult examine_gpu(void);
ExamResult examine_file_system(void);

/* For the exams: a trial's files and commands. */
const char *trial_file(const char *name, const char *text);
/* Whether the command succeeds. */
bool trial_run(Command command, const char **said);
/* What a failed trial lacked, if it was room: no other tools would cure that. */
Advice trial_shortage(void);
/* The line of a tool's output that best says what went wrong. */
const char *trial_complaint(const char *said);

#endif
