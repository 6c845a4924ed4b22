/* The given half of the lab: each rank gets a slice of the bodies, and calls advance_bodies on it. */
#include "driver.h"

#include "bodies.h"
#include "own_device.h"
#include "shares.h"

enum { FIELDS = sizeof(Body) / sizeof(float), MOST_BODIES = 1 << 22, MOST_STEPS = 1000000 };

static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "bodies", Body);
    Slice mine = driver_slice(n, driver_rank());
    float *own = case_owns(share_copy(ARRAY(input, "bodies", float), mine, FIELDS));
    use_own_device();
    TIMED(advance_bodies((Body *)own, mine.count, *ARRAY(input, "steps", int), *ARRAY(input, "dt", float),
                         MPI_COMM_WORLD));
    share_collect(own, ARRAY_ADD(answer, "the bodies", double, n *FIELDS), n, FIELDS);
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 1, MOST_BODIES),
        steps = driver_number("STEPS", arguments[1], 0, MOST_STEPS);
    Arrays input = suite_input("n=%d,steps=%d", n, steps), answer = driver_solve(&input);
    const double *after = ARRAY(&answer, "the bodies", double);
    double energy = 0, gained[3] = {0}, sizes = 0;
    for (const Body *body = ARRAY(&input, "bodies", Body); body < ARRAY(&input, "bodies", Body) + n;
         body++, after += FIELDS) {
        const double before[] = {body->vx, body->vy, body->vz}, *v = after + FIELDS - 3;
        for (int axis = 0; axis < 3; axis++) {
            energy += body->mass * v[axis] * v[axis] / 2;
            gained[axis] += body->mass * (v[axis] - before[axis]);
            sizes += body->mass * fabs(v[axis]);
        }
    }
    bool is_kept = fabs(gained[0]) + fabs(gained[1]) + fabs(gained[2]) <= 1e-4 * sizes;
    if (driver_rank() == 0)
        printf("After %d steps the kinetic energy is %.3g, and momentum is %s\n", steps, energy,
               is_kept ? "kept" : "NOT KEPT");
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"n-body N STEPS", 2, 2, run, solve});
}
