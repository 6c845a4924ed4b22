/* The first program in a sandbox. It runs one `clinic check`, holds the compilers and the whole to their
 * limits as the check holds the ranks to theirs, and prints the outcome. Nothing else leaves the sandbox.
 * What passes in and out is in task.h. */
#ifndef CLINIC_CLASS_SANDBOX_INIT_H
#define CLINIC_CLASS_SANDBOX_INIT_H

#define SANDBOX_INIT_COMMAND "sandbox-init"

enum { MOST_DISK_BYTES = 512 << 20 };

int sandbox_init_main(const char *order);

#endif
