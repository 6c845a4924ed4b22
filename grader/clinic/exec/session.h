/* One `clinic exec`, as its stand-ins know it: a folder with the options that it was given, in which each
 * launch leaves its findings. */
#ifndef CLINIC_EXEC_SESSION_H
#define CLINIC_EXEC_SESSION_H

#include "clinic/judge/program.h"

typedef struct {
    int devices, seconds, mebibytes; /* 0 for the usual */
    bool plain_mpi;
} ExecOptions;

typedef struct {
    Findings findings, warnings;
    Kernels kernels;
    int launches;
} ExecResults;

/* Returns the variables for the command's environment. */
Words session_begin(const char *folder, ExecOptions options);
ExecResults session_results(const char *folder);

/* For a stand-in. Outside a session the first gives the usual options, and the second returns false. */
ExecOptions session_options(void);
bool session_add(const ExecResults *results);
const char *stand_in_path(const char *name);

#endif
