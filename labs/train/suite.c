/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "network.h"

static const float rate = 0.4F;

/* An example is noise, with a little added to the inputs that belong to its class. */
void draw_input(Arrays *input) {
    int inputs = case_number("inputs", 1),
        batch = *ARRAY_ADD(input, "batch", int, 1) = case_number("batch", 1),
        count = batch * case_number("batches", 1);
    *ARRAY_ADD(input, "steps", int, 1) = case_number("steps", 0);
    *ARRAY_ADD(input, "rate", float, 1) = rate;
    float *weights = ARRAY_ADD(input, "weights", float, HIDDEN *(inputs + CLASSES)),
          *next = ARRAY_ADD(input, "examples", float, count *(inputs + 1));
    for (int i = 0; i < HIDDEN * (inputs + CLASSES); i++)
        weights[i] = (float)(draw_real(-1, 1) / sqrt(i < HIDDEN * inputs ? inputs : HIDDEN));
    for (int example = 0; example < count; example++) {
        int truth = draw_integer(0, CLASSES - 1);
        for (int i = 0; i < inputs; i++) *next++ = (float)(draw_real(-1, 1) + (i % CLASSES == truth));
        *next++ = (float)truth;
    }
}

static void add_gradient(double *gradient, const double *weights, const float *example, int inputs) {
    double hidden[HIDDEN], scores[CLASSES], total = 0;
    network_scores(weights, example, inputs, hidden, scores);
    for (int c = 0; c < CLASSES; c++) total += scores[c] = exp(scores[c]);
    for (int h = 0; h < HIDDEN; h++) {
        double blame = 0;
        for (int c = 0; c < CLASSES; c++) {
            double surprise = scores[c] / total - (c == (int)example[inputs]);
            gradient[HIDDEN * (inputs + c) + h] += surprise * hidden[h];
            blame += surprise * weights[HIDDEN * (inputs + c) + h];
        }
        for (int i = 0; i < inputs; i++)
            gradient[h * inputs + i] += blame * (1 - hidden[h] * hidden[h]) * example[i];
    }
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const char *name = "the weights of each rank";
    int inputs = case_number("inputs", 1), batch = case_number("batch", 1), steps = case_number("steps", 0),
        count = HIDDEN * (inputs + CLASSES);
    int ranks = ARRAY_COUNT(answer, name, double) > count ? ARRAY_COUNT(answer, name, double) / count : 1;
    double *weights = CASE_ARRAY(double, ranks *count);
    for (int i = 0; i < count; i++) weights[i] = ARRAY(input, "weights", float)[i];
    for (int step = 0; step < steps; step++) {
        double *gradient = CASE_ARRAY(double, count);
        const float *first =
            ARRAY(input, "examples", float) + step % case_number("batches", 1) * batch * (inputs + 1);
        for (int i = 0; i < batch; i++) add_gradient(gradient, weights, first + i * (inputs + 1), inputs);
        for (int i = 0; i < count; i++) weights[i] -= rate * gradient[i] / batch;
    }
    for (int i = count; i < ranks * count; i++) weights[i] = weights[i - count];
    /* Each step's sums have terms of about 1, and the few steps of a case hardly enlarge an error. */
    expect_within(answer, name, weights,
                  steps * summation_error(inputs + HIDDEN + batch + 64, 2, FLT_EPSILON), ranks, count);
}
