#include "rank/queue/engines.h"

#include "rank/queue/sharing.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Work that was queued further back than this no longer holds up new work. */
enum { REMEMBERED = 128 };

typedef struct {
    Booking bookings[REMEMBERED]; /* a ring */
    size_t count;
    double last_end;
} Diary;

static Diary *diary_of(int device, Engine engine) {
    static Diary diaries[BOOKED_DEVICES][ENGINES];
    return engine == ENGINE_NONE || device < 0 || device >= BOOKED_DEVICES ? NULL : &diaries[device][engine];
}

static bool overlap(const Booking *a, const Booking *b) { return a->start < b->end && b->start < a->end; }

/* When `other` is out of the way. */
static double clear_at(const Booking *other, const Booking *wanted) {
    const double rounding = 1e-6;
    if (other->priority <= wanted->priority) return other->end;
    if (other->start >= wanted->start) return wanted->start;
    if (other->wave <= 0) return other->end;
    return fmin(other->end,
                other->start + ceil((wanted->start - other->start) / other->wave - rounding) * other->wave);
}

/* If there is no room, this gives the first end among those in the way. */
static bool has_room(const Diary *diary, Booking wanted, double *next) {
    double shares = wanted.share;
    *next = diary->last_end;
    for (const Booking *other = diary->bookings; other < diary->bookings + REMEMBERED; other++) {
        if (!overlap(other, &wanted) || clear_at(other, &wanted) <= wanted.start) continue;
        shares += other->share;
        *next = fmin(*next, clear_at(other, &wanted));
    }
    return shares <= 1 || shares == wanted.share;
}

double engine_book(int device, Engine engine, Booking wanted) {
    Diary *diary = diary_of(device, engine);
    if (!diary) return wanted.start;
    bool is_shared = sharing_lock();
    for (;;) {
        double next = is_shared ? sharing_first_gap(device, engine, wanted) : wanted.start;
        if (next == wanted.start && (wanted.start >= diary->last_end || has_room(diary, wanted, &next)))
            break;
        wanted.end = next + (wanted.end - wanted.start);
        wanted.start = next;
    }
    if (is_shared) {
        sharing_book(device, engine, wanted);
        sharing_unlock();
    }
    diary->bookings[diary->count++ % REMEMBERED] = wanted;
    if (wanted.end > diary->last_end) diary->last_end = wanted.end;
    return wanted.start;
}

double engine_make_way(int device, Engine engine, Booking booked) {
    Diary *diary = diary_of(device, engine);
    if (!diary || !booked.priority) return 0;
    double shares = booked.share;
    for (const Booking *other = diary->bookings; other < diary->bookings + REMEMBERED; other++)
        if (overlap(other, &booked) && other->priority > booked.priority) shares += other->share;
    double delay = fmin(booked.share, fmax(0, shares - 1)) * (booked.end - booked.start);
    for (Booking *other = diary->bookings; other < diary->bookings + REMEMBERED; other++) {
        if (other->priority <= booked.priority || other->end <= booked.start) continue;
        if (other->start >= booked.start) other->start += delay;
        other->end += delay;
        diary->last_end = fmax(diary->last_end, other->end);
    }
    return delay;
}
