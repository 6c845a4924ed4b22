// NCCL does not hang on a send to the same rank outside a group: it returns an error.
// SAYS: sends to itself
// RUN: -n 1
#include "../case.h"
#include <nccl.h>
int main() {
    ncclComm_t comm;
    ncclCommInitAll(&comm, 1, NULL);
    int *mine = device_filled(32, 7), *got = device_filled(32, -1);
    ncclSend(mine, 32, ncclInt, 0, comm, 0); // BUG: cuda-error
    ncclRecv(got, 32, ncclInt, 0, comm, 0);
    ncclCommDestroy(comm);
    return answer(device_value(got) == 7);
}
