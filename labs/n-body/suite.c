/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

/* A body's numbers, as bodies.h has them. */
enum { POSITION = 0, MASS = 3, VELOCITY = 4, FIELDS = 7, AXES = 3 };

static const float dt = 0.02F;

/* For one step with more pairs than this, the CPU checks bodies that are evenly spread. */
static const double most_pairs = 1e8;

/* Close together, from the origin on. That shows a cut-off, a test of one coordinate, and padding with no
 * mass. */
static void line_up(float *body, int n) {
    for (int i = 0; i < n; i++, body += FIELDS)
        for (int axis = 0; axis < AXES; axis++) body[POSITION + axis] = axis == 0 ? 0.03F * (float)i : 0;
}

/* The bodies start near the points of a lattice, so none meet in the few steps of a case. */
void draw_input(Arrays *input) {
    int n = case_number("n", 0), side = (int)ceil(cbrt(n));
    float *body = ARRAY_ADD(input, "bodies", float, n *FIELDS);
    for (int i = 0; i < n; i++, body += FIELDS) {
        for (int axis = 0, rest = i; axis < AXES; axis++, rest /= side) {
            body[POSITION + axis] = (float)(rest % side - side / 2.0 + draw_real(-0.2, 0.2));
            body[VELOCITY + axis] = (float)draw_real(-0.5, 0.5);
        }
        body[MASS] = (float)draw_real(0.5, 1.5);
    }
    CASE_ALLOWS("start", "lattice", "on an axis");
    if (case_says("start", "on an axis")) line_up(ARRAY(input, "bodies", float), n);
    *ARRAY_ADD(input, "steps", int, 1) = case_number("steps", 1);
    *ARRAY_ADD(input, "dt", float, 1) = dt;
}

/* Besides its sum's own rounding, a pull has that of a rough root, and of positions that were rounded. */
static void kick(const double *bodies, int n, double *body, double *tolerance) {
    enum { EXTRA_ROUNDINGS = 200 };
    double sizes = 0;
    for (const double *other = bodies; other < bodies + n * FIELDS; other += FIELDS) {
        if (other == body) continue;
        double d[AXES], squared = 0;
        for (int axis = 0; axis < AXES; axis++)
            d[axis] = other[POSITION + axis] - body[POSITION + axis], squared += d[axis] * d[axis];
        for (int axis = 0; axis < AXES; axis++)
            body[VELOCITY + axis] += dt * other[MASS] * d[axis] / (squared * sqrt(squared));
        sizes += dt * other[MASS] / squared;
    }
    for (int axis = 0; axis < AXES; axis++)
        tolerance[VELOCITY + axis] +=
            summation_error(n + EXTRA_ROUNDINGS, sizes + fabs(body[VELOCITY + axis]), FLT_EPSILON);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = case_number("n", 0), steps = case_number("steps", 1),
        spacing = steps == 1 ? (int)((double)n * n / most_pairs) | 1 : 1;
    double *bodies = CASE_ARRAY(double, n *FIELDS), *tolerance = CASE_ARRAY(double, n *FIELDS);
    for (int i = 0; i < n * FIELDS; i++) {
        bodies[i] = ARRAY(input, "bodies", float)[i];
        if (i / FIELDS % spacing) tolerance[i] = FLT_MAX;
    }
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < n; i += spacing) kick(bodies, n, bodies + i * FIELDS, tolerance + i * FIELDS);
        for (int i = 0; i < n * AXES; i++) {
            int at = i / AXES * FIELDS + i % AXES;
            bodies[at + POSITION] += dt * bodies[at + VELOCITY];
            tolerance[at + POSITION] +=
                dt * tolerance[at + VELOCITY] + 2 * FLT_EPSILON * fabs(bodies[at + POSITION]);
        }
    }
    expect_matrix(answer, "the bodies", bodies, tolerance, n, FIELDS);
}
