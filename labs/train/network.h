/* The network of train.h on the CPU, for the suite and the driver. */
#ifndef NETWORK_H
#define NETWORK_H

#include "train.h"

#include <math.h>

static inline void network_scores(const double *weights, const float *example, int inputs,
                                  double hidden[HIDDEN], double scores[CLASSES]) {
    for (int h = 0; h < HIDDEN; h++) {
        double sum = 0;
        for (int i = 0; i < inputs; i++) sum += *weights++ * example[i];
        hidden[h] = tanh(sum);
    }
    for (int c = 0; c < CLASSES; c++) {
        scores[c] = 0;
        for (int h = 0; h < HIDDEN; h++) scores[c] += *weights++ * hidden[h];
    }
}

#endif
