// The address of the result is kept where its value should be.
#include "../case.h"
static int *total(void) {
    static int sum = 6;
    return &sum;
}
int main(void) {
    int sum = total(); // WARN
    return answer(sum != 0);
}
