// A program may lean on what nvcc's own includes bring of the C++ library.
#include "../case.h"
int main() { return answer(std::min(std::beta(1.0, 1.0), std::numeric_limits<double>::max()) > 0.99); }
