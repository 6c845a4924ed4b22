#include "driver.h"

#include "twice.h"

static void run(int count, char **arguments) { (void)count, (void)arguments; }

static void solve(const Arrays *input, Arrays *answer) {
    *ARRAY_ADD(answer, "twice", double, 1) = twice(*ARRAY(input, "number", int), *ARRAY(input, "size", int));
}

int main(int argc, char **argv) { return driver_main(argc, argv, &(Driver){"twice", 0, 0, run, solve}); }
