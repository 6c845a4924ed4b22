// A line pasted from a web page.
// SAYS: a no-break space
#include "../case.h"
int main() {
    int n = 1; // BUG: build-error
    return answer(n);
}
