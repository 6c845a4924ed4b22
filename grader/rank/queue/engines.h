/* Which work overlaps in modelled time. A device copies to the host, copies from it, and computes, all at
 * once. Copies in one direction take turns, and kernels run together as far as their shares of the card
 * allow. Work of a higher priority goes in between two waves of a kernel's blocks. */
#ifndef CLINIC_RANK_QUEUE_ENGINES_H
#define CLINIC_RANK_QUEUE_ENGINES_H

enum { BOOKED_DEVICES = 16 };

typedef enum { ENGINE_NONE, ENGINE_COMPUTE, ENGINE_UPLOAD, ENGINE_DOWNLOAD, ENGINES } Engine;

typedef struct {
    double start, end, share;
    double wave;  /* how often it can make way; 0 for only at its end */
    int priority; /* as in CUDA, the lower the more urgent */
} Booking;

/* Returns the earliest start, from the one that is wanted, at which the engine has room. */
double engine_book(int device, Engine engine, Booking wanted);
/* Moves back the less urgent work that a booking has gone ahead of, and returns by how long. */
double engine_make_way(int device, Engine engine, Booking booked);

#endif
