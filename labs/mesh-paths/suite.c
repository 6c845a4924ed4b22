/* The inputs and the reference answers of the lab's cases. Where two paths tie, either may be given. */
#include "suite/suite.h"

#include "paths.h"

enum { MOST_CORNERS = 1 << 14 };

/* Faces as they are drawn, before they go into the input. */
typedef struct {
    int count, corner_count, first_corner[MOST_CORNERS], corners[MOST_CORNERS];
} Faces;

static void add_face(Faces *faces, const int *vertices, int count) {
    for (int i = 0; i < count; i++) faces->corners[faces->corner_count++] = vertices[i] + 1;
    faces->first_corner[++faces->count] = faces->corner_count;
}

/* Each cell of a grid is one face or two triangles. */
static void draw_sheet(Faces *faces, int first, int rows, int columns) {
    for (int cell = 0; cell < (rows - 1) * (columns - 1); cell++) {
        int v = first + cell / (columns - 1) * columns + cell % (columns - 1);
        int around[] = {v, v + 1, v + columns + 1, v + columns, v};
        bool cut = draw_integer(0, 2) > 0;
        add_face(faces, around, cut ? 3 : 4);
        if (cut) add_face(faces, around + 2, 3);
    }
}

static void draw_polygon(Faces *faces, int first, int sides) {
    int *around = CASE_ARRAY(int, sides);
    for (int i = 0; i < sides; i++) around[i] = first + i;
    add_face(faces, around, sides);
}

/* The vertices are those of a sheet, then of some separate polygons, then some that are in no face. */
void draw_input(Arrays *input) {
    CASE_ALLOWS("points", "random", "in pairs");
    int rows = case_number("rows", 0), columns = case_number("columns", 1), sides = case_number("sides", 3);
    int n = rows * columns;
    Faces *faces = CASE_ARRAY(Faces, 1);
    draw_sheet(faces, 0, rows, columns);
    for (int i = 0; i < case_number("polygons", 0); i++, n += sides) draw_polygon(faces, n, sides);
    n += case_number("strays", 0);
    ARRAY_PUT(input, "first corner", int, faces->first_corner, faces->count + 1);
    ARRAY_PUT(input, "corners", int, faces->corners, faces->corner_count);

    Point *points = ARRAY_ADD(input, "points", Point, n);
    for (int v = 0; v < n; v++) {
        points[v].x = (float)draw_real(-4, 4);
        points[v].y = (float)draw_real(-4, 4);
        points[v].z = (float)draw_real(-4, 4);
        if (v % 2 == 1 && case_says("points", "in pairs")) points[v] = points[v - 1];
    }
    int source_count = case_number("sources", 1), *sources = ARRAY_ADD(input, "sources", int, source_count);
    for (int i = 1; i < source_count; i++)
        sources[i] = draw_integer(0, rows > 0 ? rows * columns - 1 : n - 1);
}

typedef struct {
    int from, to;
    double length;
} Step;

/* Both directions of every edge: twice as many steps as corners. */
static Step *list_steps(const Arrays *input) {
    const int *first = ARRAY(input, "first corner", int), *corners = ARRAY(input, "corners", int);
    const Point *points = ARRAY(input, "points", Point);
    Step *steps = CASE_ARRAY(Step, 2 * ARRAY_COUNT(input, "corners", int));
    for (int face = 0; face + 1 < ARRAY_COUNT(input, "first corner", int); face++)
        for (int c = first[face], before = first[face + 1] - 1; c < first[face + 1]; before = c++) {
            int u = corners[before] - 1, v = corners[c] - 1;
            Point a = points[u], b = points[v];
            double length = hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
            steps[2 * c] = (Step){u, v, length};
            steps[2 * c + 1] = (Step){v, u, length};
        }
    return steps;
}

/* Bellman and Ford's method, in doubles. */
static void reference_distances(const Step *steps, int step_count, int n, int source, double *distance) {
    for (int v = 0; v < n; v++) distance[v] = v == source ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (const Step *step = steps; step < steps + step_count; step++) {
            if (distance[step->from] + step->length >= distance[step->to]) continue;
            distance[step->to] = distance[step->from] + step->length;
            changed = true;
        }
    }
    for (int v = 0; v < n; v++)
        if (isinf(distance[v])) distance[v] = UNREACHABLE;
}

/* A path has fewer than n edges, and each length takes a few roundings of its own. */
static double path_error(int n, double distance) {
    return summation_error(n + 4, fmax(distance, 0), FLT_EPSILON);
}

static void expect_paths(const Step *steps, int step_count, int n, int source, const double *distance,
                         const int *previous) {
    for (int v = 0; v < n; v++) {
        if (v == source || distance[v] == UNREACHABLE) {
            ck_assert_msg(previous[v] == NO_VERTEX,
                          "from source %d, previous[%d] is %d, and should be NO_VERTEX", source, v,
                          previous[v]);
            continue;
        }
        const Step *step = steps;
        while (step < steps + step_count && (step->from != previous[v] || step->to != v)) step++;
        ck_assert_msg(step < steps + step_count,
                      "from source %d, previous[%d] is %d, which is not a neighbour of that vertex", source,
                      v, previous[v]);
        double through = distance[step->from] + step->length;
        ck_assert_msg(through - distance[v] <= 2 * path_error(n, distance[v]),
                      "from source %d, previous[%d] is %d, but the way through there is %g long, and the "
                      "shortest is %g",
                      source, v, previous[v], through, distance[v]);
    }
    for (int v = 0; v < n; v++) {
        int at = v;
        for (int hops = 0; hops < n && at != NO_VERTEX; hops++) at = previous[at];
        ck_assert_msg(at == NO_VERTEX,
                      "from source %d, following previous from vertex %d goes round in a circle", source, v);
    }
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = ARRAY_COUNT(input, "points", Point), source_count = ARRAY_COUNT(input, "sources", int);
    int step_count = 2 * ARRAY_COUNT(input, "corners", int), count = source_count * n;
    const int *sources = ARRAY(input, "sources", int);
    Step *steps = list_steps(input);
    double *distances = CASE_ARRAY(double, count), *tolerance = CASE_ARRAY(double, count);
    for (int i = 0; i < source_count; i++)
        reference_distances(steps, step_count, n, sources[i], distances + i * n);
    for (int i = 0; i < count; i++) tolerance[i] = path_error(n, distances[i]);
    expect_doubles(answer, "distance", distances, tolerance, count);

    ck_assert_msg(ARRAY_COUNT(answer, "previous", int) == count, "the answer lacks the values of previous");
    for (int i = 0; i < source_count; i++)
        expect_paths(steps, step_count, n, sources[i], distances + i * n,
                     ARRAY(answer, "previous", int) + i * n);
}
