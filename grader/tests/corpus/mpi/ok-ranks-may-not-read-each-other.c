/* As in some containers and emulators, which lack the calls that reach into another process. */
#include "world.h"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { COUNT = 1 << 16 };

int main(void) {
    static int sent[COUNT], got[COUNT];
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_writev, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    EXPECT(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    start();
    sent[COUNT - 1] = rank;
    MPI_Sendrecv(sent, COUNT, MPI_INT, right, 0, got, COUNT, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(got[COUNT - 1] == left);
    return finish();
}
