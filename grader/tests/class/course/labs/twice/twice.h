/* A lab for the tests of grading a class. It has no kernel, so it compiles in an instant. */
#ifndef TWICE_H
#define TWICE_H

/* `size` tells the cases apart. */
int twice(int number, int size);

#endif
