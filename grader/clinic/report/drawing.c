#include "clinic/report/drawing.h"

#include "base/memory.h"
#include "base/phrase.h"
#include "clinic/report/shapes.h"
#include "clinic/report/warp_drawing.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { BOX_HEIGHT = 44, LINE_HEIGHT = 17 };

static void draw_actor(FILE *page, const char *look, double x, double y, double width, const Arrow *arrow) {
    draw_box(page, format_text("actor %s", look), x, y, width, BOX_HEIGHT);
    draw_text(page, "name", x, y - LINE_HEIGHT / 2.0, arrow->who);
    draw_text(page, "", x, y + LINE_HEIGHT / 2.0, arrow->action);
}

enum { CELL = 64, CELLS_AROUND = 4, CELLS_Y = 150, THREADS_Y = 30, THREAD_WIDTH = 330 };

/* The elements around the one that was touched. If that lies far outside the array, the half of the row that
 * faces the array shows the array's end, beyond a gap. */
static void draw_elements(FILE *page, int64_t touched, int64_t count) {
    int64_t beyond = touched < 0 ? -touched : touched - (count - 1), toward = touched < 0 ? 1 : -1;
    for (int slot = -CELLS_AROUND; slot <= CELLS_AROUND; slot++) {
        int64_t index = touched + slot, steps = slot * toward;
        double x = MIDDLE + slot * CELL;
        if (count > 0 && beyond > 2 && steps == 1) {
            draw_text(page, "name", x, CELLS_Y, "...");
            continue;
        }
        if (count > 0 && beyond > 2 && steps > 1) index += toward * (beyond - 2);
        bool inside = index >= 0 && index < count;
        draw_box(page, format_text("%s%s", inside ? "inside" : "outside", slot ? "" : " bad"), x, CELLS_Y,
                 CELL, BOX_HEIGHT);
        if (inside || slot == 0) draw_text(page, "", x, CELLS_Y, format_text("%" PRId64, index));
    }
}

static void draw_memory(FILE *page, const Picture *picture) {
    if (picture->arrow_count == 0) return;
    int64_t touched = picture->arrows[0].target;
    begin_figure(page, CELLS_Y + 2 * BOX_HEIGHT - LINE_HEIGHT,
                 touched >= 0 && touched < picture->columns
                     ? "Both use one element, and nothing says which goes first."
                     : "The element is outside the array. Dashed cells are memory that is not part of it.");
    draw_elements(page, touched, picture->columns);
    for (int i = 0; i < picture->arrow_count; i++) {
        double side = i - (picture->arrow_count - 1) / 2.0, x = MIDDLE + side * (THREAD_WIDTH + LINE_HEIGHT);
        draw_actor(page, "", x, THREADS_Y, THREAD_WIDTH, &picture->arrows[i]);
        fprintf(page, "<path class='arrow' d='M%.1f %d L%.1f %d'/>\n", x, THREADS_Y + BOX_HEIGHT / 2,
                MIDDLE + side * CELL / 2, CELLS_Y - BOX_HEIGHT / 2);
    }
    draw_text(page, "", MIDDLE, CELLS_Y + BOX_HEIGHT,
              format_text("%s: %s", picture->subject, counted((uint64_t)picture->columns, "element").text));
    end_figure(page);
}

enum { RANK_WIDTH = 130, RING_WIDTH = 290, RING_HEIGHT_PER_RANK = 22, BEND = 26 };

typedef struct {
    double x, y;
} PagePoint;

static PagePoint on_ring(const Picture *picture, int64_t rank) {
    double angle = 2 * M_PI * (double)rank / picture->arrow_count,
           radius = RING_HEIGHT_PER_RANK * picture->arrow_count;
    return (PagePoint){MIDDLE - RING_WIDTH * cos(angle), radius + BOX_HEIGHT - radius * sin(angle)};
}

/* Where a line from a rank's centre leaves its box. */
static PagePoint on_border(PagePoint centre, PagePoint toward) {
    double dx = toward.x - centre.x, dy = toward.y - centre.y;
    double part = 1 / fmax(fabs(dx) / (RANK_WIDTH / 2.0), fabs(dy) / (BOX_HEIGHT / 2.0));
    return (PagePoint){centre.x + part * dx, centre.y + part * dy};
}

static bool is_drawn(const Picture *picture, int64_t rank) {
    return rank >= 0 && rank < picture->arrow_count;
}

static bool is_on_cycle(const Picture *picture, int rank) {
    int64_t next = picture->arrows[rank].target;
    for (int steps = 0; steps < picture->arrow_count && is_drawn(picture, next); steps++) {
        if (next == rank) return true;
        next = picture->arrows[next].target;
    }
    return false;
}

/* Arrows bend, so that two ranks that wait for each other show two. */
static void draw_wait(FILE *page, PagePoint from, PagePoint to) {
    double length = hypot(to.x - from.x, to.y - from.y);
    PagePoint bend = {(from.x + to.x) / 2 + BEND * (to.y - from.y) / length,
                      (from.y + to.y) / 2 - BEND * (to.x - from.x) / length};
    PagePoint start = on_border(from, bend), end = on_border(to, bend);
    fprintf(page, "<path class='arrow' d='M%.1f %.1f Q%.1f %.1f %.1f %.1f'/>\n", start.x, start.y, bend.x,
            bend.y, end.x, end.y);
}

static void draw_waits(FILE *page, const Picture *picture) {
    const char *some = picture->columns > picture->arrow_count
                           ? format_text(" Only the first %d ranks are shown.", picture->arrow_count)
                           : "";
    begin_figure(
        page, 2 * (RING_HEIGHT_PER_RANK * picture->arrow_count + BOX_HEIGHT),
        format_text("Each arrow leads from a rank to one that it waits for. Any cycle is red.%s", some));
    for (int rank = 0; rank < picture->arrow_count; rank++) {
        int64_t awaited = picture->arrows[rank].target;
        PagePoint at = on_ring(picture, rank);
        if (awaited == rank)
            draw_text(page, "", at.x, at.y + BOX_HEIGHT - LINE_HEIGHT / 2.0, "waits for itself");
        else if (is_drawn(picture, awaited))
            draw_wait(page, at, on_ring(picture, awaited));
    }
    for (int rank = 0; rank < picture->arrow_count; rank++) {
        PagePoint at = on_ring(picture, rank);
        draw_actor(page, is_on_cycle(picture, rank) ? "bad" : "", at.x, at.y, RANK_WIDTH,
                   &picture->arrows[rank]);
    }
    end_figure(page);
}

enum { TILE = 20, LABEL_EVERY = 4, MAP_LEFT = 80, MAP_TOP = 36 };

static void draw_cells(FILE *page, const Picture *picture) {
    int64_t down = picture_tile_count(picture->rows), across = picture_tile_count(picture->columns);
    int64_t height = picture_tile_span(picture->rows), width = picture_tile_span(picture->columns);
    if (down < 1 || across < 1 || (int64_t)strlen(picture->map) != down * across) return;
    const char *scale = height * width == 1 ? ""
                                            : format_text(" A square stands for %" PRId64 " x %" PRId64
                                                          " values, and is orange if only some are wrong.",
                                                          height, width);
    begin_figure(page, MAP_TOP + (int)down * TILE,
                 format_text("The wrong values of %s (%" PRId64 " x %" PRId64 ") are red.%s",
                             picture->subject, picture->rows, picture->columns, scale));
    for (int row = 0; row < down; row++)
        for (int column = 0; column < across; column++) {
            char tile = picture->map[row * across + column];
            draw_box(page,
                     tile == TILE_WRONG   ? "tile wrong"
                     : tile == TILE_MIXED ? "tile mixed"
                                          : "tile",
                     MAP_LEFT + column * TILE, MAP_TOP + row * TILE, TILE, TILE);
        }
    for (int row = 0; row < down && down > 1; row += LABEL_EVERY)
        draw_text(page, "", MAP_LEFT - 2 * TILE, MAP_TOP + row * TILE, format_text("%" PRId64, row * height));
    for (int column = 0; column < across; column += LABEL_EVERY)
        draw_text(page, "", MAP_LEFT + column * TILE, MAP_TOP - TILE,
                  format_text("%" PRId64, column * width));
    end_figure(page);
}

void draw_picture(FILE *page, const Picture *picture) {
    static void (*const drawers[PICTURE_KIND_COUNT])(FILE *,
                                                     const Picture *) = {[PICTURE_MEMORY] = draw_memory,
                                                                         [PICTURE_WAITS] = draw_waits,
                                                                         [PICTURE_CELLS] = draw_cells,
                                                                         [PICTURE_SECTORS] = draw_sectors,
                                                                         [PICTURE_BANKS] = draw_banks};
    if (drawers[picture->kind]) drawers[picture->kind](page, picture);
}
