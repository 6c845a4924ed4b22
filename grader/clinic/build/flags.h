/* The flags that people give to gcc, nvcc and mpicc, sorted by what the kit must do with them. The kit
 * chooses the optimization, the card and the libraries of CUDA and MPI itself, since its checks depend on
 * those. */
#ifndef CLINIC_BUILD_FLAGS_H
#define CLINIC_BUILD_FLAGS_H

#include "base/words.h"

#include <stdbool.h>

typedef enum {
    FLAG_UNKNOWN,
    FLAG_REPLACED, /* by the kit's own choice */
    FLAG_HARMLESS, /* it changes nothing that the checks see, as warnings and outputs */
    FLAG_FOLDER,
    FLAG_FORCED_HEADER,
    FLAG_MACRO,
    FLAG_STANDARD,
    FLAG_LANGUAGE,
    FLAG_HOST,
    FLAG_HOST_LIST, /* -Xcompiler */
    FLAG_DEVICE,
    FLAG_RELOCATABLE,
    FLAG_DEFAULT_STREAM,
    FLAG_LINK,
    FLAG_LINK_LIST /* -Xlinker */
} FlagRole;

typedef struct {
    FlagRole role;
    const char *name, *value; /* the value is NULL if it takes none, or lacks it */
    size_t words;             /* 1 or 2 */
} CompilerFlag;

CompilerFlag compiler_flag_at(const Words *words, size_t index);
/* Whether a file, or the word after -l, is one of NVIDIA's libraries or MPI's. */
bool is_replaced_library(const char *name);

/* What a user's flags ask of a build. */
typedef struct {
    Words preprocessor, host, device, link;
    const char *standard;
    bool all_cuda, relocatable, per_thread_streams;
} UserFlags;

/* Takes the flag at `index`, and returns how many words that was; or 0 if it is none that is known. */
size_t user_flags_take(UserFlags *flags, const Words *words, size_t index);

/* The kit's own flags, for its builds and for those that `clinic exec` watches. */
void add_checked_host_flags(Words *words, bool zero_locals);
void add_simulated_card_flags(Words *words);
void add_checked_include_flags(Words *words, bool is_simulated);
#define PER_THREAD_STREAMS_FLAG "-Wl,--defsym=clinic_per_thread_streams=1"

#endif
