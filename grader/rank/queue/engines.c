#include "rank/queue/engines.h"

#include "rank/queue/sharing.h"

#include <stdbool.h>
#include <stddef.h>

/* Work that was queued further back than this no longer holds up new work. */
enum { REMEMBERED = 128 };

typedef struct {
    Booking bookings[REMEMBERED]; /* a ring */
    size_t count;
    double last_end;
} Diary;

/* If there is no room, this gives the first end among those in the way. */
static bool has_room(const Diary *diary, Booking wanted, double *next) {
    double shares = wanted.share;
    *next = diary->last_end;
    for (const Booking *other = diary->bookings; other < diary->bookings + REMEMBERED; other++) {
        if (other->end <= wanted.start || other->start >= wanted.end) continue;
        shares += other->share;
        if (other->end < *next) *next = other->end;
    }
    return shares <= 1 || shares == wanted.share;
}

double engine_book(int device, Engine engine, Booking wanted) {
    static Diary diaries[BOOKED_DEVICES][ENGINES];
    if (engine == ENGINE_NONE || device < 0 || device >= BOOKED_DEVICES) return wanted.start;
    Diary *diary = &diaries[device][engine];
    bool is_shared = sharing_lock();
    for (;;) {
        double next = is_shared ? sharing_first_gap(device, engine, wanted) : wanted.start;
        if (next == wanted.start && (wanted.start >= diary->last_end || has_room(diary, wanted, &next)))
            break;
        wanted = (Booking){next, next + (wanted.end - wanted.start), wanted.share};
    }
    if (is_shared) {
        sharing_book(device, engine, wanted);
        sharing_unlock();
    }
    diary->bookings[diary->count++ % REMEMBERED] = wanted;
    if (wanted.end > diary->last_end) diary->last_end = wanted.end;
    return wanted.start;
}
