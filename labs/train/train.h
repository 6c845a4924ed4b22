/* The function that the driver calls, and train.cu defines. */
#ifndef TRAIN_H
#define TRAIN_H

#include "c_linkage.h"

#include <mpi.h>

/* The network has two layers and no biases. Its weights are HIDDEN rows of `inputs` numbers, and then CLASSES
 * rows of HIDDEN. A hidden value is tanh of the dot product of its row with the inputs. A class's score is
 * the dot product of its row with the hidden values. An example's loss is -log of the softmax of the scores,
 * at its true class. */
enum { HIDDEN = 16, CLASSES = 10 };

typedef struct {
    int inputs;
    int batch, batches; /* the examples in a batch are a multiple of the ranks */
    int steps;
    float rate;
} Schedule;

/* Every rank of `comm` calls this, with the same schedule, and with a GPU of its own as its current device.
 *
 * Only rank 0 has h_examples: batch after batch, with inputs + 1 numbers for each example, of which the last
 * is its class. Training starts from rank 0's h_weights. The other ranks have random numbers there.
 *
 * Step s takes batch s % batches, shared between the ranks. It subtracts from each weight `rate` times the
 * gradient of the batch's mean loss. Leave the final weights in h_weights, on every rank. */
C_LINKAGE void train(float *h_weights, const float *h_examples, Schedule schedule, MPI_Comm comm);

#endif
