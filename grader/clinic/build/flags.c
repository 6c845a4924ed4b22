#include "clinic/build/flags.h"

#include "base/text.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <string.h>

typedef enum {
    TAKES_NOTHING,
    TAKES_REST,         /* -O2 */
    TAKES_REST_OR_NEXT, /* -Ifolder, -I folder */
    TAKES_SETTING       /* -arch=sm_90, -arch sm_90 */
} FlagForm;

/* The first row that fits is the one. */
static const struct {
    const char *names;
    FlagForm form;
    FlagRole role;
} known_flags[] = {
    {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code -ccbin --compiler-bindir -cudart "
     "--cudart --optimize -dopt --dopt --compress-mode -compress-mode -Xfatbin --fatbin-options",
     TAKES_SETTING, FLAG_REPLACED},
    {"-G --device-debug --debug -lineinfo --generate-line-info -dlto --dlink-time-opt -static "
     "-static-libasan -pie -no-pie -s -pg -fomit-frame-pointer --no-compress",
     TAKES_NOTHING, FLAG_REPLACED},
    {"-Werror --Werror", TAKES_NOTHING, FLAG_HARMLESS},
    {"-Xptxas --ptxas-options -maxrregcount --maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt "
     "--prec-sqrt -fmad --fmad -Xcudafe -diag-suppress --diag-suppress",
     TAKES_SETTING, FLAG_DEVICE},
    {"-use_fast_math --use_fast_math -extended-lambda --extended-lambda -expt-extended-lambda "
     "--expt-extended-lambda -expt-relaxed-constexpr --expt-relaxed-constexpr -restrict --restrict "
     "-extra-device-vectorization --extra-device-vectorization",
     TAKES_NOTHING, FLAG_DEVICE},
    {"-rdc --relocatable-device-code", TAKES_SETTING, FLAG_RELOCATABLE},
    {"-default-stream --default-stream", TAKES_SETTING, FLAG_DEFAULT_STREAM},
    {"-std --std", TAKES_SETTING, FLAG_STANDARD},
    {"-Xcompiler --compiler-options", TAKES_SETTING, FLAG_HOST_LIST},
    {"-Xlinker --linker-options", TAKES_SETTING, FLAG_LINK_LIST},
    {"-isystem --system-include --include-path -iquote -idirafter", TAKES_SETTING, FLAG_FOLDER},
    {"-include --pre-include", TAKES_SETTING, FLAG_FORCED_HEADER},
    {"-x --x", TAKES_SETTING, FLAG_LANGUAGE},
    {"-o --output-file -t --threads -MF -MT -MQ", TAKES_SETTING, FLAG_HARMLESS},
    {"-w -v --verbose -pipe -pedantic -m64 -MD -MMD -MP -rdynamic --resource-usage -res-usage "
     "-forward-unknown-to-host-compiler -allow-unsupported-compiler --allow-unsupported-compiler -src-in-ptx",
     TAKES_NOTHING, FLAG_HARMLESS},
    {"-pthread", TAKES_NOTHING, FLAG_HOST},
    {"-I", TAKES_REST_OR_NEXT, FLAG_FOLDER},
    {"-D -U", TAKES_REST_OR_NEXT, FLAG_MACRO},
    {"-L -l", TAKES_REST_OR_NEXT, FLAG_LINK},
    {"-Wl,", TAKES_REST, FLAG_LINK},
    {"-O -g -flto -fsanitize -fno-sanitize", TAKES_REST, FLAG_REPLACED},
    {"-W", TAKES_REST, FLAG_HARMLESS},
    {"-f -m", TAKES_REST, FLAG_HOST},
};

bool is_replaced_library(const char *name) {
    return pattern_find("^(.*/"
                        "lib|lib)?(cuda|cudart|cudadevrt|culibos|cublas|cublasLt|curand|cufftw?|cusolver|"
                        "cusparse|cudnn|nccl|nvrtc|npp[a-z]*|nvToolsExt|nvidia-ml|mpi|mpich|mpicxx|mpichcxx|"
                        "mpi_cxx)(_static)?(\\.a|\\.so[.0-9]*)?$",
                        name, NULL);
}

static bool fits(CompilerFlag *flag, FlagForm form, const char *word, const char *next) {
    if (!starts_with(word, flag->name)) return false;
    const char *rest = word + strlen(flag->name);
    if (form == TAKES_NOTHING || (form == TAKES_SETTING && *rest && *rest != '=')) return !*rest;
    flag->words = form == TAKES_REST || *rest || !next ? 1 : 2;
    flag->value = form == TAKES_REST ? rest : !*rest ? next : rest + (form == TAKES_SETTING);
    return true;
}

CompilerFlag compiler_flag_at(const Words *words, size_t index) {
    const char *word = words->items[index], *next = index + 1 < words->count ? words->items[index + 1] : NULL;
    /* nvcc's takes a list of warnings, and gcc's nothing. */
    if (ends_with(word, "-Werror") && next && pattern_find("^[a-z]+(-[a-z]+)*(,[a-z-]+)*$", next, NULL))
        return (CompilerFlag){FLAG_HARMLESS, word, next, 2};
    for (size_t row = 0; word[0] == '-' && row < COUNT_OF(known_flags); row++)
        for (char *rest = format_text("%s", known_flags[row].names); rest;) {
            CompilerFlag flag = {known_flags[row].role, strsep(&rest, " "), NULL, 1};
            if (!fits(&flag, known_flags[row].form, word, next)) continue;
            if (same_text(flag.name, "-l") && flag.value && is_replaced_library(flag.value))
                flag.role = FLAG_REPLACED;
            return flag;
        }
    return (CompilerFlag){.words = 1};
}

static void take_host_list(UserFlags *flags, const char *list) {
    Words words = {0};
    for (char *rest = format_text("%s", list), *word; (word = strsep(&rest, ", \""));)
        if (*word) LIST_ADD(words, word);
    for (size_t i = 0, taken = 0; i < words.count; i += taken ? taken : 1)
        if (!(taken = user_flags_take(flags, &words, i))) WORDS_ADD(&flags->host, words.items[i]);
}

size_t user_flags_take(UserFlags *flags, const Words *words, size_t index) {
    CompilerFlag flag = compiler_flag_at(words, index);
    const char *word = words->items[index];
    if (flag.role == FLAG_UNKNOWN) return 0;
    if (flag.role > FLAG_HARMLESS && flag.role != FLAG_HOST && flag.role != FLAG_DEVICE && !flag.value)
        fail("%s needs a value", word);
    switch (flag.role) {
    case FLAG_FOLDER:
        WORDS_ADD(&flags->preprocessor, "-I", real_path(flag.value));
        break;
    case FLAG_FORCED_HEADER:
        WORDS_ADD(&flags->preprocessor, "-include", real_path(flag.value));
        break;
    case FLAG_MACRO:
        WORDS_ADD(&flags->preprocessor, flag.name, flag.value);
        break;
    case FLAG_STANDARD:
        flags->standard = flag.value;
        break;
    case FLAG_LANGUAGE:
        flags->all_cuda = same_text(flag.value, "cu");
        break;
    case FLAG_HOST:
        WORDS_ADD(&flags->host, word);
        break;
    case FLAG_HOST_LIST:
        take_host_list(flags, flag.value);
        break;
    case FLAG_DEVICE:
        WORDS_ADD(&flags->device, word, flag.words > 1 ? flag.value : NULL);
        break;
    case FLAG_RELOCATABLE:
        flags->relocatable = same_text(flag.value, "true");
        break;
    case FLAG_DEFAULT_STREAM:
        flags->per_thread_streams = same_text(flag.value, "per-thread");
        break;
    case FLAG_LINK:
        WORDS_ADD(&flags->link, format_text("%s%s", flag.name, flag.value));
        break;
    case FLAG_LINK_LIST:
        WORDS_ADD(&flags->link, format_text("-Wl,%s", flag.value));
        break;
    default:
        break;
    }
    return flag.words;
}

/* Unoptimized, so that no bug is compiled away and every line is exact. Thrust trips the null and vptr
 * checks. */
void add_checked_host_flags(Words *words, bool zero_locals) {
    WORDS_ADD(words, "-g", "-O0", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
              "-fsanitize=address", "-fsanitize=undefined", "-fsanitize-recover=all", "-fno-sanitize=null",
              "-fno-sanitize=vptr");
    /* gcc can fill locals from version 12. The kit is built with the compiler that it then uses. */
    if (__GNUC__ >= 12)
        WORDS_ADD(words, zero_locals ? "-ftrivial-auto-var-init=zero" : "-ftrivial-auto-var-init=pattern");
}

/* The simulator runs the PTX, and reads from the machine code how many registers a kernel takes on an H100.
 */
void add_simulated_card_flags(Words *words) { WORDS_ADD(words, "-arch=sm_90", "--no-compress"); }

void add_checked_include_flags(Words *words, bool is_simulated) {
    WORDS_ADD(words, "-I", kit_path("grader/rank/mpi/include"));
    if (is_simulated) WORDS_ADD(words, "-idirafter", kit_path("grader/rank/sim/libraries/include"));
}
