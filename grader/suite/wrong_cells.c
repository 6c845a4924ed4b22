#include "suite/wrong_cells.h"

#include "base/phrase.h"
#include "host_memory.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    int count, first, last;
} Extent;

static Extent extent_of(const bool *wrong, int length) {
    Extent extent = {0};
    for (int i = 0; i < length; i++) {
        if (!wrong[i]) continue;
        if (extent.count++ == 0) extent.first = i;
        extent.last = i;
    }
    return extent;
}

/* Where a rank's share begins, when the first ranks take one each of what is left over. */
static int share_start(int length, int ranks, int rank) {
    return rank * (length / ranks) + (rank < length % ranks ? rank : length % ranks);
}

/* A share of one item would match by chance too often. */
static Phrase rank_pattern(Extent run, int length, int ranks, const char *noun) {
    for (int rank = 0; length >= 2 * ranks && rank < ranks; rank++) {
        if (run.first != share_start(length, ranks, rank)) continue;
        if (run.last + 1 == share_start(length, ranks, rank + 1))
            return phrase("all of rank %d's %ss, in an even split", rank, noun);
        if (rank == 1 && run.last + 1 == length)
            return phrase("all but rank 0's %ss, in an even split", noun);
    }
    return (Phrase){0};
}

static Phrase stride_pattern(const bool *wrong, int length, Extent extent, const char *noun) {
    int stride = (extent.last - extent.first) / (extent.count - 1);
    if (extent.count < 3 || extent.first + (extent.count - 1) * stride != extent.last ||
        extent.last + stride < length)
        return (Phrase){0};
    for (int i = extent.first; i <= extent.last; i += stride)
        if (!wrong[i]) return (Phrase){0};
    return phrase("one %s in every %d, from %s %d on", noun, stride, noun, extent.first);
}

static Phrase line_pattern(const bool *wrong, int length, int ranks, const char *noun) {
    Extent extent = extent_of(wrong, length);
    if (extent.count == length) return phrase("every %s", noun);
    if (extent.count != extent.last - extent.first + 1) return stride_pattern(wrong, length, extent, noun);
    Phrase shares = rank_pattern(extent, length, ranks, noun);
    if (*shares.text) return shares;
    const char *end = extent.first == 0 ? "first" : extent.last == length - 1 ? "last" : NULL;
    if (extent.count == 1)
        return end ? phrase("only the %s %s", end, noun) : phrase("only %s %d", noun, extent.first);
    if (extent.first > 0 && end && 2 * extent.count > length)
        return phrase("every %s from %s %d on", noun, noun, extent.first);
    if (end) return phrase("only the %s %d %ss", end, extent.count, noun);
    return phrase("only %ss %d to %d", noun, extent.first, extent.last);
}

Phrase wrong_cells_pattern(WrongCells cells, int ranks) {
    int size = cells.rows * cells.columns, count = extent_of(cells.wrong, size).count;
    if (cells.rows == 1 || count == size) return line_pattern(cells.wrong, size, ranks, "element");
    bool *in_row = HOST_ARRAY(bool, cells.rows), *in_column = HOST_ARRAY(bool, cells.columns);
    for (int i = 0; i < size; i++)
        if (cells.wrong[i]) in_row[i / cells.columns] = in_column[i % cells.columns] = true;
    Extent rows = extent_of(in_row, cells.rows), columns = extent_of(in_column, cells.columns);
    Phrase found = {0};
    if (count == rows.count * cells.columns)
        found = line_pattern(in_row, cells.rows, ranks, "row");
    else if (count == columns.count * cells.rows)
        found = line_pattern(in_column, cells.columns, 1, "column");
    else if (count == (rows.last - rows.first + 1) * (columns.last - columns.first + 1))
        found = phrase("only the block from [%d][%d] to [%d][%d]", rows.first, columns.first, rows.last,
                       columns.last);
    free(in_column);
    free(in_row);
    return found;
}

void wrong_cells_draw(WrongCells cells, Picture *picture) {
    *picture = (Picture){.kind = PICTURE_CELLS, .rows = cells.rows, .columns = cells.columns};
    int64_t height = picture_tile_span(cells.rows), width = picture_tile_span(cells.columns);
    int64_t across = picture_tile_count(cells.columns);
    for (int i = 0; i < cells.rows * cells.columns; i++) {
        char *tile = &picture->map[i / cells.columns / height * across + i % cells.columns / width];
        char own = cells.wrong[i] ? TILE_WRONG : TILE_RIGHT;
        *tile = !*tile || *tile == own ? own : TILE_MIXED;
    }
}
