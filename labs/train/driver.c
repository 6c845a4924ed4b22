/* The given half of the lab: it gives rank 0 the examples, calls train on every rank, and tests what was
 * learnt. */
#include "driver.h"

#include "idx.h"
#include "network.h"
#include "own_device.h"

enum { LEAST_BATCH = 48, TRAINING_PICTURES = 60000, TEST_PICTURES = 1000, MOST_STEPS = 1000000 };

static void solve(const Arrays *input, Arrays *answer) {
    int count = ARRAY_COUNT(input, "weights", float), inputs = count / HIDDEN - CLASSES,
        batch = *ARRAY(input, "batch", int), rank = driver_rank();
    Schedule schedule = {inputs, batch, ARRAY_COUNT(input, "examples", float) / (inputs + 1) / batch,
                         *ARRAY(input, "steps", int), *ARRAY(input, "rate", float)};
    /* As if each rank had drawn its own. */
    float *weights = CASE_ARRAY(float, count), *all = CASE_ARRAY(float, driver_ranks() * count);
    for (int i = 0; i < count; i++) weights[i] = ARRAY(input, "weights", float)[(i + rank) % count];
    use_own_device();
    TIMED(train(weights, rank == 0 ? ARRAY(input, "examples", float) : NULL, schedule, MPI_COMM_WORLD));
    MPI_Gather(weights, count, MPI_FLOAT, all, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    double *wide = ARRAY_ADD(answer, "the weights of each rank", double, driver_ranks() * count);
    for (int i = 0; i < driver_ranks() * count; i++) wide[i] = all[i];
}

static int percent_right(const double *weights, const float *examples, int count, int inputs) {
    int right = 0;
    for (const float *example = examples; example < examples + count * (inputs + 1); example += inputs + 1) {
        double hidden[HIDDEN], scores[CLASSES];
        network_scores(weights, example, inputs, hidden, scores);
        int best = 0;
        for (int c = 1; c < CLASSES; c++)
            if (scores[c] > scores[best]) best = c;
        right += best == (int)example[inputs];
    }
    return 100 * right / count;
}

static void run(int count, char **arguments) {
    (void)count;
    bool is_made_up = strcmp(arguments[0], "made-up") == 0;
    int steps = driver_number("STEPS", arguments[1], 1, MOST_STEPS), inputs = is_made_up ? 40 : IDX_PIXELS;
    int batch = (LEAST_BATCH + driver_ranks() - 1) / driver_ranks() * driver_ranks(),
        batches = steps < TRAINING_PICTURES / batch ? steps : TRAINING_PICTURES / batch;
    Arrays input = suite_input("inputs=%d,batch=%d,batches=%d,steps=%d", inputs, batch, batches, steps);
    float *examples = ARRAY(&input, "examples", float),
          *tests = is_made_up ? examples : CASE_ARRAY(float, TEST_PICTURES *(inputs + 1));
    char error[LINES_ERROR] = "";
    if (driver_rank() == 0 && !is_made_up &&
        idx_read_examples(arguments[0], "train", examples, batch * batches, error))
        idx_read_examples(arguments[0], "t10k", tests, TEST_PICTURES, error);
    MPI_Bcast(error, LINES_ERROR, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (error[0] != '\0') driver_refuse("%s", error);

    Arrays answer = driver_solve(&input);
    if (driver_rank() != 0) return;
    int percent = percent_right(ARRAY(&answer, "the weights of each rank", double), tests,
                                is_made_up ? batch * batches : TEST_PICTURES, inputs);
    printf("After %d steps of %d examples, %d%% of %s are named rightly\n", steps, batch, percent,
           is_made_up ? "those examples" : "1000 new pictures");
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"train FOLDER|made-up STEPS", 2, 2, run, solve});
}
