#include "clinic/doctor/doctor.h"

#include "clinic/build/card.h"
#include "clinic/report/terminal.h"
#include "clinic/system/room.h"

#include <linux/magic.h>
#include <sys/vfs.h>

enum { RANKS_IN_A_LAB = 8 }; /* at most */

typedef ExamResult (*Exam)(void);

static const Exam of_the_kit[] = {examine_room, examine_tools, examine_nvcc, examine_sanitizers, examine_mpi};
static const Exam of_the_rest[] = {examine_spare_room, examine_plain_nvcc, examine_plain_mpiexec, examine_gpu,
                                   examine_file_system};

ExamResult examine_room(void) {
    Advice advice = room_to_run(RANKS_IN_A_LAB);
    if (advice.trouble) return (ExamResult){advice.trouble, advice.cure};
    return (ExamResult){"there is room for temporary files, in /dev/shm and under the shell's limits", NULL};
}

ExamResult examine_spare_room(void) {
    Advice advice = room_to_spare(RANKS_IN_A_LAB);
    return (ExamResult){advice.trouble, advice.cure};
}

ExamResult examine_gpu(void) {
    Card card = card_survey();
    Advice advice = card_advice(&card);
    if (advice.cure) return (ExamResult){advice.trouble, advice.cure};
    if (!card.architecture)
        return (ExamResult){"there is no NVIDIA GPU here, and the simulator needs none", NULL};
    return (ExamResult){format_text("BACKEND=gpu can use the %s", card.name), NULL};
}

ExamResult examine_file_system(void) {
    struct statfs here = {0};
    statfs(".", &here);
    bool remote = here.f_type == NFS_SUPER_MAGIC || here.f_type == V9FS_MAGIC;
    return (ExamResult){
        format_text("%s`make watch` reads the files themselves, so it misses no save%s",
                    remote ? "this folder is on NFS or a Windows drive, where editors' watchers fail. " : "",
                    remote ? "" : ", on WSL or NFS either"),
        NULL};
}

static ExamResult examine(Exam exam) {
    ExamResult result = exam();
    Advice shortage = trial_shortage();
    return result.cure && shortage.trouble ? (ExamResult){shortage.trouble, shortage.cure} : result;
}

static void print_result(FILE *stream, ExamResult result) {
    if (!result.found) return;
    fprintf(stream, "%s%s%s  ", style(stream, result.cure ? STYLE_BAD : STYLE_GOOD),
            result.cure ? "TROUBLE" : "ok     ", style(stream, STYLE_PLAIN));
    print_untrusted(stream, result.found);
    fputc('\n', stream);
    if (result.cure) fprintf(stream, "         The cure: %s\n", result.cure);
    fflush(stream);
}

int doctor_report(void) {
    for (size_t i = 0; i < COUNT_OF(of_the_kit); i++) {
        ExamResult result = examine(of_the_kit[i]);
        print_result(stdout, result);
        if (result.cure) return 1;
    }
    int troubles = 0;
    for (size_t i = 0; i < COUNT_OF(of_the_rest); i++) {
        ExamResult result = of_the_rest[i]();
        print_result(stdout, result);
        troubles += result.cure != NULL;
    }
    return troubles;
}

void doctor_advise(void) {
    ExamResult result = {0};
    for (size_t i = 0; i < COUNT_OF(of_the_kit) && !result.cure; i++) result = examine(of_the_kit[i]);
    if (result.cure) print_result(stderr, result);
}
