/* compute-sanitizer's memcheck on the gpu back end: how to run a rank under it, and how to read its log. */
#ifndef CLINIC_LAUNCH_MEMCHECK_H
#define CLINIC_LAUNCH_MEMCHECK_H

#include "clinic/launch/trace.h"

/* The tool's path, if it is installed and can check a small program on this GPU; otherwise NULL. */
const char *memcheck_tool(void);
/* What goes before a rank's command, if there is a tool. */
Words memcheck_words(const char *folder, int rank);
/* Adds the logs' errors to the trace. */
void memcheck_read(Trace *trace, const char *folder, const Words *student_files);

/* NCCL, which is what needs a device for each rank, takes minutes to start under the tool. */
static inline bool memcheck_suits(const Settings *settings) { return !settings->own_devices; }

#endif
