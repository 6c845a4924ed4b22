/* Finds the pattern in where an answer is wrong, since that is often the best clue to why. */
#ifndef CLINIC_SUITE_WRONG_CELLS_H
#define CLINIC_SUITE_WRONG_CELLS_H

#include "base/phrase.h"
#include "base/picture.h"

#include <stdbool.h>

/* A vector is a matrix of one row. At least one cell is wrong. */
typedef struct {
    const bool *wrong;
    int rows, columns;
} WrongCells;

/* "only the last 3 elements", or no text if there is no pattern. */
Phrase wrong_cells_pattern(WrongCells cells, int ranks);
/* Fills in the picture's shape and map. */
void wrong_cells_draw(WrongCells cells, Picture *picture);

#endif
