/* The function that the driver calls, and spell.cu defines. */
#ifndef SPELL_H
#define SPELL_H

#include "c_linkage.h"
#include "dictionary.h"
#include "match.h"

#include <mpi.h>

/* Every rank of `comm` calls this, and knows `count` and `ask`. Only rank 0 has the `count` words, which are
 * NULL elsewhere. Every rank has room in `text` and `best`, and `text` starts as zeros except where this
 * says.
 *
 * The word to look up is on rank 0: in `text`, or, if `ask` is true, as one line on its standard input.
 *
 * The distance between two words is the fewest letters to insert, delete or replace to turn one into the
 * other. Upper and lower case differ. A word matches if its distance is at most NEAR_PERCENT of the length of
 * the longer of the two. Of two matches the nearer is better, or, if they are as near, the earlier in the
 * dictionary.
 *
 * On rank 0, fills `best` with up to MOST_MATCHES of the best matches, best first, and returns their number,
 * or NOT_A_WORD if word_from_text refuses the text. Returns anything on the other ranks. */
C_LINKAGE int suggest(const Word *words, int count, char text[WORD_BYTES], bool ask, Match best[MOST_MATCHES],
                      MPI_Comm comm);

#endif
