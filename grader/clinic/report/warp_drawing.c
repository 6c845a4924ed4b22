#include "clinic/report/warp_drawing.h"

#include "base/memory.h"
#include "base/phrase.h"
#include "clinic/report/shapes.h"

#include <math.h>

enum { LABELS = 72, COLUMN = 21, ROW = 20, SPAN = WARP_LANES * COLUMN, TOP = 14 };
enum { SECTORS_Y = 110, WIDEST_SECTOR = 96 };

static double column_x(double column) { return LABELS + (column + 0.5) * COLUMN; }

static const char *describe(const WarpAccess *access) {
    return format_text("Each lane %s %s", access->stores ? "stores" : "loads",
                       counted((uint64_t)access->size, "byte").text);
}

/* The sectors that are touched, in the order of their addresses. Returns how many there are. */
static int list_sectors(const WarpAccess *access, int64_t sectors[static WARP_LANES]) {
    int count = 0;
    for (int64_t last = -1;; count++) {
        int64_t next = INT64_MAX;
        for (int lane = 0; lane < WARP_LANES; lane++) {
            int64_t sector = access->offsets[lane] / SECTOR_BYTES;
            if (access->offsets[lane] != IDLE_LANE && sector > last && sector < next) next = sector;
        }
        if (next == INT64_MAX) return count;
        sectors[count] = last = next;
    }
}

static void draw_sector(FILE *page, const WarpAccess *access, int64_t sector, double x, double width) {
    double byte = width / SECTOR_BYTES;
    draw_box(page, "unused", x, SECTORS_Y, width, ROW);
    for (int lane = 0; lane < WARP_LANES; lane++) {
        int64_t offset = access->offsets[lane];
        if (offset == IDLE_LANE || offset / SECTOR_BYTES != sector) continue;
        double middle = x - width / 2 + ((double)(offset % SECTOR_BYTES) + access->size / 2.0) * byte;
        draw_box(page, "used", middle, SECTORS_Y, 0.9 * access->size * byte, ROW - 2);
        fprintf(page, "<path class='link' d='M%.1f %d L%.1f %d'/>\n", column_x(lane), TOP + ROW / 2, middle,
                SECTORS_Y - ROW / 2);
    }
}

void draw_sectors(FILE *page, const Picture *picture) {
    const WarpAccess *access = &picture->access;
    int64_t sectors[WARP_LANES];
    int count = access->size ? list_sectors(access, sectors) : 0;
    if (count == 0) return;
    begin_figure(page, SECTORS_Y + 2 * ROW,
                 format_text("%s. The warp moves %s of 32 bytes, where %d would do, and uses the blue parts. "
                             "Dots stand for memory in between.",
                             describe(access), counted((uint64_t)count, "sector").text, access->least));
    draw_text(page, "name", LABELS / 2.0, TOP, "lanes");
    draw_text(page, "name", LABELS / 2.0, SECTORS_Y, "sectors");
    for (int lane = 0; lane < WARP_LANES; lane++) {
        draw_box(page, access->offsets[lane] == IDLE_LANE ? "outside" : "", column_x(lane), TOP, COLUMN, ROW);
        draw_text(page, "small", column_x(lane), TOP, format_text("%d", lane));
    }
    double pitch = fmin(WIDEST_SECTOR, (double)SPAN / count), left = LABELS + (SPAN - pitch * count) / 2;
    for (int i = 0; i < count; i++) {
        draw_sector(page, access, sectors[i], left + (i + 0.5) * pitch, pitch - 3);
        if (i > 0 && sectors[i] > sectors[i - 1] + 1)
            draw_text(page, "small", left + i * pitch, SECTORS_Y + ROW * 0.75, "...");
    }
    end_figure(page);
}

typedef struct {
    int wavefront, bank, sharers;
    bool conflicts;
} DrawnTurn;

static int64_t word_of(const WarpAccess *access, int lane) { return access->offsets[lane] / BANK_BYTES; }

/* A lane that reads the word of an earlier one in its group gets no turn of its own. Returns the number of
 * wavefronts. */
static int take_turns(const WarpAccess *access, DrawnTurn turns[static WARP_LANES]) {
    int wavefronts = 0;
    for (int start = 0; start < WARP_LANES; start += access->group) {
        int waiting[BANK_COUNT] = {0}, first_wavefront = wavefronts;
        for (int lane = start; lane < start + access->group; lane++) {
            if (access->offsets[lane] == IDLE_LANE) continue;
            int first = start, bank = (int)(word_of(access, lane) % BANK_COUNT);
            while (access->offsets[first] == IDLE_LANE || word_of(access, first) != word_of(access, lane))
                first++;
            if (first == lane) {
                turns[lane] = (DrawnTurn){first_wavefront + waiting[bank], bank, 0, waiting[bank] > 0};
                waiting[bank]++;
            }
            turns[first].sharers++;
            if (turns[first].wavefront >= wavefronts) wavefronts = turns[first].wavefront + 1;
        }
    }
    return wavefronts;
}

void draw_banks(FILE *page, const Picture *picture) {
    const WarpAccess *access = &picture->access;
    if (!access->size) return;
    DrawnTurn turns[WARP_LANES] = {0};
    int wavefronts = take_turns(access, turns), banks = (access->size + BANK_BYTES - 1) / BANK_BYTES;
    begin_figure(
        page, TOP + (wavefronts + 1) * ROW,
        format_text("%s, in %s where %d would do. A cell names the lane that the bank serves in that "
                    "turn, with + if others share its word. Red lanes had to wait.",
                    describe(access), counted((uint64_t)wavefronts, "wavefront").text, access->least));
    draw_text(page, "name", LABELS / 2.0, TOP, "banks");
    for (int bank = 0; bank < BANK_COUNT; bank++)
        draw_text(page, "small name", column_x(bank), TOP, format_text("%d", bank));
    for (int row = 1; row <= wavefronts; row++) {
        draw_text(page, "", LABELS / 2.0, TOP + row * ROW, format_text("turn %d", row));
        draw_box(page, "unused", LABELS + SPAN / 2.0, TOP + row * ROW, SPAN, ROW);
    }
    for (int lane = 0; lane < WARP_LANES; lane++) {
        const DrawnTurn *turn = &turns[lane];
        if (!turn->sharers) continue;
        double x = column_x(turn->bank + (banks - 1) / 2.0), y = TOP + (turn->wavefront + 1) * ROW;
        draw_box(page, turn->conflicts ? "conflict" : "", x, y, banks * COLUMN, ROW);
        draw_text(page, "small", x, y, format_text("%d%s", lane, turn->sharers > 1 ? "+" : ""));
    }
    end_figure(page);
}
