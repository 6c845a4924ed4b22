/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "matrix.h"

enum { ENOUGH_ITERATIONS = 60 };

static const double tolerance = 1e-9;

/* Each row is linked to `links` earlier ones: the one before it, and then any; or, given a `side`, its
 * neighbours in a cube of points that wraps round. Its diagonal outweighs the rest of it by at least 1, so
 * the matrix is positive definite, with no eigenvalue below 1. With no links it is a multiple of the
 * identity. */
static int linked_row(int i, int link, int n, int side) {
    if (side == 0) return link == 0 ? i - 1 : draw_integer(0, i - 1);
    return (n + i + (link / 9 - 1) * side * side + (link / 3 % 3 - 1) * side + link % 3 - 1) % n;
}

static int in_row_order(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    return first->row != second->row ? first->row - second->row : first->column - second->column;
}

static void draw_matrix(Arrays *input, int n, bool symmetric) {
    int links = case_number("links", 0), side = case_number("side", 0), count = n;
    Entry *entries = ARRAY_ADD(input, "entries", Entry, n + (n - 1) * links * (symmetric ? 1 : 2));
    double margin = draw_real(2, 3);
    for (int i = 0; i < n; i++) entries[i] = (Entry){i, i, margin};
    for (int i = 1; i < n; i++)
        for (int link = 0; link < links; link++) {
            int j = linked_row(i, link, n, side);
            double value = draw_real(0.25, 1) * (draw_integer(0, 1) ? 1 : -1);
            entries[count++] = i > j ? (Entry){i, j, value} : (Entry){j, i, value};
            if (!symmetric) entries[count++] = i > j ? (Entry){j, i, value} : (Entry){i, j, value};
            entries[i].value += fabs(value);
            entries[j].value += fabs(value);
        }
    if (side > 0) qsort(entries, (size_t)count, sizeof(Entry), in_row_order); /* as a mesh's file has them */
}

/* The lower triangle of the 27-point Poisson matrix of a cube, in the order of its rows. */
static void draw_poisson(Arrays *input, int side) {
    int n = side * side * side, points = 3 * side - 2;
    Entry *entry = ARRAY_ADD(input, "entries", Entry, (points * points * points + n) / 2);
    for (int i = 0; i < n; i++)
        for (int link = 0; link <= 13; link++) {
            int x = i % side + link % 3 - 1, y = i / side % side + link / 3 % 3 - 1,
                z = i / side / side + link / 9 - 1;
            if (x >= 0 && x < side && y >= 0 && y < side && z >= 0)
                *entry++ = (Entry){i, (z * side + y) * side + x, link == 13 ? 26 : -1};
        }
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("storage", "general", "symmetric");
    CASE_ALLOWS("matrix", "random", "poisson");
    CASE_ALLOWS("b", "random", "zeros");
    int n = case_number("rows", 1);
    bool symmetric = case_says("storage", "symmetric");
    *ARRAY_ADD(input, "symmetric", bool, 1) = symmetric;
    *ARRAY_ADD(input, "tolerance", double, 1) = tolerance;
    *ARRAY_ADD(input, "most iterations", int, 1) = case_number("iterations", ENOUGH_ITERATIONS);
    if (case_says("matrix", "poisson"))
        draw_poisson(input, case_number("side", 1));
    else
        draw_matrix(input, n, symmetric);
    double *b = ARRAY_ADD(input, "b", double, n);
    for (int i = 0; i < n; i++) b[i] = case_says("b", "zeros") ? 0 : draw_real(1, 9);
}

static double dot(const double *u, const double *v, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += u[i] * v[i];
    return sum;
}

static int reference_solve(const Matrix *matrix, const double *b, double *x, int most_iterations) {
    int n = matrix->size, iterations = 0;
    double *r = CASE_ARRAY(double, n), *p = CASE_ARRAY(double, n), *q = CASE_ARRAY(double, n);
    for (int i = 0; i < n; i++) r[i] = p[i] = b[i];
    for (; sqrt(dot(r, r, n)) > tolerance * sqrt(dot(b, b, n)) && iterations < most_iterations;
         iterations++) {
        matrix_times(matrix, p, q);
        double rr = dot(r, r, n), alpha = rr / dot(p, q, n);
        for (int i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        double beta = dot(r, r, n) / rr;
        for (int i = 0; i < n; i++) p[i] = r[i] + beta * p[i];
    }
    return iterations;
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = ARRAY_COUNT(input, "b", double), most = *ARRAY(input, "most iterations", int);
    Matrix matrix = {n, ARRAY_COUNT(input, "entries", Entry), *ARRAY(input, "symmetric", bool),
                     ARRAY(input, "entries", Entry)};
    const double *b = ARRAY(input, "b", double);
    double *x = CASE_ARRAY(double, n);
    double iterations = reference_solve(&matrix, b, x, most);

    /* With no eigenvalue below 1, an x is no further from the truth than its residual is from 0. That holds
     * for both answers, and a third share covers rounding, which is all that parts two runs that are cut
     * short. */
    expect_within(answer, "x", x, 3 * tolerance * sqrt(dot(b, b, n)), 1, n);

    /* Rounding can move the iteration in which a long run first meets its goal. */
    double leeway = iterations > 1 && iterations < most ? 2 : 0;
    expect_doubles(answer, "the number of iterations", &iterations, &leeway, 1);
}
