/* HPL's test of a solution, for both the driver and the suite. */
#ifndef RESIDUAL_H
#define RESIDUAL_H

#include "arrays.h"

#include <math.h>

enum { RESIDUAL_LIMIT = 16 };

/* The element of the system [A b] at a row and a column. Column n is b. */
typedef double Element(const void *system, int n, int row, int column);

/* For a system that is an array, stored column after column. */
static inline double stored_element(const void *system, int n, int row, int column) {
    return ((const double *)system)[column * n + row];
}

/* ||Ax-b|| / (eps * (||A|| * ||x|| + ||b||) * n) in the infinity norm, or NaN if x is not finite. */
static inline double scaled_residual(Element *element, const void *system, int n, const double *x) {
    long double *sums = CASE_ARRAY(long double, n);
    double *sizes = CASE_ARRAY(double, n), residual = 0, norm_a = 0, norm_x = 0, norm_b = 0;
    for (int row = 0; row < n; row++) sums[row] = -element(system, n, row, n);
    for (int column = 0; column < n; column++)
        for (int row = 0; row < n; row++) {
            double a = element(system, n, row, column);
            sums[row] += (long double)a * x[column];
            sizes[row] += fabs(a);
        }
    for (int row = 0; row < n; row++) {
        if (!isfinite(x[row])) return NAN;
        residual = fmax(residual, (double)fabsl(sums[row]));
        norm_a = fmax(norm_a, sizes[row]);
        norm_x = fmax(norm_x, fabs(x[row]));
        norm_b = fmax(norm_b, fabs(element(system, n, row, n)));
    }
    return residual / (0x1p-53 * (norm_a * norm_x + norm_b) * n);
}

#endif
