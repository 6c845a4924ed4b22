/* The compilers and libraries that set-up found, as it recorded them in build/toolchain.json. */
#ifndef CLINIC_BUILD_TOOLCHAIN_H
#define CLINIC_BUILD_TOOLCHAIN_H

#include "clinic/system/process.h"

typedef enum { BACKEND_SIM, BACKEND_GPU } Backend;

typedef struct {
    const char *cc, *cxx, *nvcc, *mpiexec;
    const char *cuda_include, *cuda_lib;
    const char *cuda_bin, *gcc_bin; /* where the compilers really are, behind any wrapper script */
    Words compiler_includes, mpi_includes, mpi_libs, rank_libs, check_flags;
} Toolchain;

/* Ends the process by fail() if a part is missing. */
const Toolchain *toolchain(void);
const char *toolchain_missing(void); /* the first part that is, or NULL */
const char *backend_name(Backend backend);
Backend backend_named(const char *name);

/* The folders whose code is never the student's. */
Words toolchain_system_folders(void);
bool toolchain_owns(const char *file); /* whether it lies in one of them */

/* nm or objcopy: the compiler's own, in case its environment is not on PATH. */
const char *toolchain_binutil(const char *name);

/* mpiexec, set to start ranks on this machine alone. The program and its arguments are still to be added. */
Command toolchain_mpiexec(int ranks);

/* An installed kit is shared and read-only, and cannot be built again where it is. */
bool kit_is_installed(void);
/* For a user to type: set-up again with what is on PATH, and set-up with conda-forge's tools. */
const char *toolchain_setup_command(void);
const char *toolchain_conda_command(void);

#endif
