/* Kernels' and variables' names as the programmer wrote them. */
#ifndef CLINIC_RANK_QUEUE_NAMES_H
#define CLINIC_RANK_QUEUE_NAMES_H

/* "_Z6reduceILi256EEvPf" gives "reduce<256>". Both the argument and the result last as long as the program.
 */
const char *plain_name(const char *mangled);

#endif
