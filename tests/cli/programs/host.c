/* `host LACKING COMMAND...` runs the command as on a machine that lacks one kernel feature. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Fails `call` if its argument has one of `bits`, or always if there are none. */
static void deny(int call, int argument, unsigned bits, int error) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument),
        BPF_JUMP(BPF_JMP | BPF_JSET, bits, 0, bits ? 1 : 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) _exit(99);
}

int main(int argc, char **argv) {
    if (argc < 3) return 99;
    if (strstr(argv[1], "namespaces")) {
        deny(SYS_unshare, 0, 0, EPERM);
        deny(SYS_clone3, 0, 0, ENOSYS);
        deny(SYS_clone, 0, CLONE_NEWUSER, EPERM);
    }
    if (strstr(argv[1], "landlock")) deny(SYS_landlock_create_ruleset, 0, 0, ENOSYS);
    if (strstr(argv[1], "listener")) deny(SYS_seccomp, 1, SECCOMP_FILTER_FLAG_NEW_LISTENER, EBUSY);
    if (strstr(argv[1], "ptrace")) deny(SYS_ptrace, 0, 0, EPERM);
    if (strstr(argv[1], "seccomp")) deny(SYS_seccomp, 0, 0, ENOSYS);
    execv(argv[2], argv + 2);
    return 99;
}
