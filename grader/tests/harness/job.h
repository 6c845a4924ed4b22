/* One verdict for the runner to count. Each job runs in a process of its own, and prints only why it failed.
 */
#ifndef CLINIC_TESTS_HARNESS_JOB_H
#define CLINIC_TESTS_HARNESS_JOB_H

#include "base/memory.h"
#include "tests/harness/outcome.h"

/* As exit statuses. */
typedef enum { JOB_PASSED = 0, JOB_FAILED = 1, JOB_SKIPPED = 77 } JobResult;

typedef struct Job {
    const char *name;
    JobResult (*run)(const struct Job *job);
    const char *subject; /* a file or a folder */
    const char *part;
    int number;
} Job;

typedef LIST(Job) Jobs;

void add_corpus_jobs(Jobs *jobs, const char *file_or_folder);
void add_lab_jobs(Jobs *jobs, const char *lab);
void add_tuning_jobs(Jobs *jobs, const char *lab);
void add_slip_jobs(Jobs *jobs, const char *file);

/* Prints what was expected, and what the command said, if the job failed. */
JobResult conclude(bool passed, const char *expected, const Outcome *check);

#endif
