#include "clinic/judge/method.h"

#include "base/phrase.h"

/* One thread may well add up a block's values, or the blocks' sums. Past this many operations it must not be
 * doing most of its rank's work. */
enum { SHORT_SERIAL_STRETCH = 4096, LARGEST_THREAD_PERCENT = 60 };

static void say(Finding *finding, const char *message, const char *idea) {
    finding->kind = KIND_METHOD;
    finding_say(finding->message, "the answer is right, but %s", message);
    finding_say(finding->idea, "%s", idea);
}

void say_not_from_kernels(Finding *finding) {
    say(finding, "the GPU did not compute it",
        "In this lab the arithmetic belongs in kernels, and the answer must be made from their results.");
}

static void say_not_spread(Finding *finding) {
    say(finding, "the work was not spread over threads",
        "One GPU thread is slower than a CPU. A GPU is fast only when many threads each take a different "
        "part.");
}

void say_not_shared(Finding *finding) {
    say(finding, "the work was not shared between the ranks",
        "More ranks help only when each gives a different part of the job to its own GPU.");
}

static bool is_enough(const Effort *total, const LabCase *lab_case, Finding *finding) {
    if (total->launches == 0)
        finding_say(finding->detail, "no kernel was launched");
    else if (total->loaded_bytes < (uint64_t)lab_case->kernel_bytes)
        finding_say(finding->detail, "the kernels read only %s, and the job takes more than %s",
                    counted(total->loaded_bytes, "byte").text,
                    with_commas((uint64_t)lab_case->kernel_bytes).text);
    else if (total->counted && total->operations < (uint64_t)lab_case->operations)
        finding_say(finding->detail, "the kernels did only %s on the data, and the job takes more than %s",
                    counted(total->operations, "operation").text,
                    with_commas((uint64_t)lab_case->operations).text);
    else
        return true;
    say_not_from_kernels(finding);
    return false;
}

static bool is_spread(const Effort *effort, const LabCase *lab_case, Finding *finding) {
    uint64_t serial = effort->serial_operations, most = (uint64_t)lab_case->thread_operations;
    uint64_t all = effort->operations + effort->copies;
    if (serial > SHORT_SERIAL_STRETCH && 100 * serial > LARGEST_THREAD_PERCENT * all)
        finding_say(finding->detail, "one thread did %s of its GPU's %s", with_commas(serial).text,
                    counted(all, "operation").text);
    else if (most > 0 && serial > most)
        finding_say(finding->detail,
                    "one thread did %s by itself, as if it had the job alone; a share is at most %s",
                    counted(serial, "operation").text, with_commas(most).text);
    else
        return true;
    say_not_spread(finding);
    return false;
}

int share_percent(const Effort *rank, const Effort *whole) {
    if (whole->read_bytes == 0) return 0;
    uint64_t loads = 100 * rank->read_bytes / whole->read_bytes;
    uint64_t arithmetic = whole->operations ? 100 * rank->operations / whole->operations : loads;
    return (int)(loads < arithmetic ? loads : arithmetic);
}

int busiest_rank(const Effort *efforts, int ranks, const Effort *whole) {
    int busiest = 0;
    for (int rank = 1; rank < ranks; rank++)
        if (share_percent(&efforts[rank], whole) > share_percent(&efforts[busiest], whole)) busiest = rank;
    return busiest;
}

static bool is_balanced(const Effort *efforts, int ranks, const Effort *total, Finding *finding) {
    int idle = 0, busiest = busiest_rank(efforts, ranks, total);
    for (int rank = 0; rank < ranks; rank++) idle += efforts[rank].loaded_bytes == 0;
    int share = share_percent(&efforts[busiest], total);
    if (share <= LARGEST_SHARE_PERCENT && 2 * idle <= ranks) return true;
    finding_say(finding->detail, "rank %d did %d%% of it, and %d of the %d ranks did none", busiest, share,
                idle, ranks);
    say_not_shared(finding);
    return false;
}

MethodVerdict judge_efforts(const Effort *efforts, const LabCase *lab_case, Finding *finding) {
    if (lab_case->kernel_bytes == 0) return METHOD_HOLDS;
    Effort total = efforts_total(efforts, lab_case->ranks);
    if (!is_enough(&total, lab_case, finding)) return METHOD_FAILS_HERE;
    if (total.parallel_bytes < (uint64_t)lab_case->kernel_bytes) {
        finding_say(finding->detail, "fewer than %d threads read the input", FEWEST_THREADS);
        say_not_spread(finding);
        return METHOD_FAILS_HERE;
    }
    for (int rank = 0; rank < lab_case->ranks; rank++)
        if (!is_spread(&efforts[rank], lab_case, finding)) return METHOD_FAILS_FOR_ITS_KERNELS;
    if (lab_case->sharing != SHARING_UNJUDGED && !is_balanced(efforts, lab_case->ranks, &total, finding))
        return METHOD_FAILS_FOR_SEVERAL_RANKS;
    return METHOD_HOLDS;
}
