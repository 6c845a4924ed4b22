#include "clinic/judge/method.h"

#include "base/phrase.h"

/* One thread may well add up a block's values, or the blocks' sums. Past this many operations it must not be
 * doing most of its rank's work. */
enum { SHORT_SERIAL_STRETCH = 4096, LARGEST_THREAD_PERCENT = 60 };

/* A product of matrices has half of its loads the same across a warp. Past this, the lanes do the same work.
 */
enum { REPEATED_PERCENT = 75 };

static void say(Finding *finding, const char *message, const char *idea) {
    finding->kind = KIND_METHOD;
    finding_say(finding->message, "the answer is right, but %s", message);
    finding_say(finding->idea, "%s", idea);
}

void say_not_from_kernels(Finding *finding) {
    say(finding, "the GPU did not compute it",
        "In this lab the bulk of the arithmetic belongs in kernels, and the answer must be made from their "
        "results. The host may only finish the job, as by adding up a few sums.");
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
        finding_say(finding->detail, "no kernel was launched, and this input is large enough to need one");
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

static bool rests_on_one_thread(const Effort *effort) {
    return 100 * effort->serial_operations > LARGEST_THREAD_PERCENT * (effort->operations + effort->copies);
}

bool efforts_show_spreading(const Effort *efforts, const LabCase *lab_case) {
    for (int rank = 0; rank < lab_case->ranks; rank++)
        if (rests_on_one_thread(&efforts[rank])) return false;
    return lab_case->kernel_bytes > 0 &&
           efforts_total(efforts, lab_case->ranks).parallel_bytes >= (uint64_t)lab_case->kernel_bytes;
}

static bool has_several_threads(const Effort *effort, Finding *finding) {
    if (effort->serial_operations <= SHORT_SERIAL_STRETCH || !rests_on_one_thread(effort)) return true;
    finding_say(finding->detail, "one thread did %s of its GPU's %s",
                with_commas(effort->serial_operations).text,
                counted(effort->operations + effort->copies, "operation").text);
    say_not_spread(finding);
    return false;
}

/* A thread may also pass the ceiling by doing its own small part in very many rounds. So it must either get
 * there in one stretch, or keep reading what its neighbours read. */
static bool keeps_to_its_part(const Effort *effort, const LabCase *lab_case, Finding *finding) {
    uint64_t most = (uint64_t)lab_case->thread_operations;
    bool repeats_others = 100 * effort->repeated_bytes > REPEATED_PERCENT * effort->read_bytes;
    if (most == 0 || (repeats_others ? effort->serial_operations : effort->longest_stretch) <= most)
        return true;
    finding_say(finding->detail,
                "one thread did %s by itself, as if it had the job alone; a share is at most %s",
                counted(effort->serial_operations, "operation").text, with_commas(most).text);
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
    finding_say(finding->detail, "rank %d did %d%% of it%s", busiest, share,
                idle ? format_text(", and %d of the %d ranks did none", idle, ranks) : "");
    say_not_shared(finding);
    return false;
}

static int ranks_without_kernels(const Effort *efforts, int ranks) {
    int count = 0;
    for (int rank = 0; rank < ranks; rank++) count += efforts[rank].launches == 0;
    return count;
}

MethodVerdict judge_efforts(const Effort *efforts, const LabCase *lab_case, bool known_to_spread,
                            Finding *finding) {
    if (lab_case->kernel_bytes == 0) return METHOD_HOLDS;
    Effort total = efforts_total(efforts, lab_case->ranks);
    if (!is_enough(&total, lab_case, finding)) {
        if (total.launches == 0) return METHOD_FAILS_HERE;
        bool left_to_some = lab_case->sharing && ranks_without_kernels(efforts, lab_case->ranks) > 1;
        return left_to_some ? METHOD_FAILS_FOR_SEVERAL_RANKS : METHOD_FAILS_FOR_SMALLER_CASES;
    }
    if (!known_to_spread && total.parallel_bytes < (uint64_t)lab_case->kernel_bytes) {
        finding_say(finding->detail, "fewer than %d threads read the input", FEWEST_THREADS);
        say_not_spread(finding);
        return METHOD_FAILS_HERE;
    }
    for (const Effort *effort = efforts; effort < efforts + lab_case->ranks; effort++)
        if (!(known_to_spread || has_several_threads(effort, finding)) ||
            !keeps_to_its_part(effort, lab_case, finding))
            return METHOD_FAILS_FOR_ITS_KERNELS;
    if (lab_case->sharing != SHARING_UNJUDGED && !is_balanced(efforts, lab_case->ranks, &total, finding))
        return METHOD_FAILS_FOR_SEVERAL_RANKS;
    return METHOD_HOLDS;
}
