/* Needs the sanitizers and OpenMP, as every checked program does. */
#include <omp.h>

int main(void) { return omp_get_max_threads() < 1; }
