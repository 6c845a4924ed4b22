/* What a report needs to draw a finding. Like the finding, it is a plain value, and empty when zeroed. */
#ifndef CLINIC_BASE_PICTURE_H
#define CLINIC_BASE_PICTURE_H

#include "base/warp_access.h"

typedef enum {
    PICTURE_NONE,
    PICTURE_MEMORY,  /* arrows from threads to the elements of an array of `columns` */
    PICTURE_WAITS,   /* an arrow from each rank, in order, to the rank that it waits for, or to -1 */
    PICTURE_CELLS,   /* a map of the wrong cells of a matrix */
    PICTURE_SECTORS, /* a warp's access, against the sectors of global memory */
    PICTURE_BANKS,   /* the same, against the banks of shared memory */
    PICTURE_KIND_COUNT
} PictureKind;

enum { PICTURE_TEXT = 64, PICTURE_MOST_ARROWS = 12, PICTURE_MAP_SIDE = 32 };
enum { TILE_RIGHT = '.', TILE_MIXED = '+', TILE_WRONG = 'x' };

typedef struct {
    char who[PICTURE_TEXT], action[PICTURE_TEXT];
    int64_t target;
} Arrow;

typedef struct {
    PictureKind kind;
    char subject[PICTURE_TEXT]; /* the array's name */
    int64_t rows, columns;
    int arrow_count;
    Arrow arrows[PICTURE_MOST_ARROWS];
    char map[PICTURE_MAP_SIDE * PICTURE_MAP_SIDE + 1]; /* tiles, row after row */
    WarpAccess access;
} Picture;

/* A long side of a matrix is cut into tiles of this many cells, so that its map stays small. */
static inline int64_t picture_tile_span(int64_t cells) {
    return cells > PICTURE_MAP_SIDE ? (cells + PICTURE_MAP_SIDE - 1) / PICTURE_MAP_SIDE : 1;
}
static inline int64_t picture_tile_count(int64_t cells) {
    return (cells + picture_tile_span(cells) - 1) / picture_tile_span(cells);
}

Picture picture_of_memory(const char *array, int64_t elements);
/* Arrows past PICTURE_MOST_ARROWS are dropped. */
void picture_add_arrow(Picture *picture, const char *who, const char *action, int64_t target);

json_t *picture_to_json(const Picture *picture);
/* An empty picture if `json` is NULL or holds none. */
Picture picture_from_json(json_t *json);

#endif
