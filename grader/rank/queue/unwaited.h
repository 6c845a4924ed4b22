/* Warnings about a kernel that the host has not waited for, when it reads a clock or exits. */
#ifndef CLINIC_RANK_QUEUE_UNWAITED_H
#define CLINIC_RANK_QUEUE_UNWAITED_H

#include "rank/queue/streams.h"

void unwaited_note_kernel(Ticket ticket, const Site *site);
void unwaited_check_clock(void);
void unwaited_check_exit(void);

/* The program sends, receives, or asks whether the GPU has finished. So it knows that the kernel runs on. */
void unwaited_note_overlap(void);

#endif
