// A line pasted from a slide.
// SAYS: a curly quote
#include "../case.h"
int main(void) {
    puts(“answer right”); // BUG: build-error
}
