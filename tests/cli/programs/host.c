/* `host LACKING COMMAND...` runs the command as on a machine that lacks some features. LACKING names any of:
 *
 *   namespaces, landlock, listener, ptrace, seccomp   that one feature
 *   docker      what Docker's default filter and capabilities take away
 *   4.14        every call that is newer than Linux 4.14, and the listener
 *   version-1   Landlock after its first version, as in Ubuntu 22.04; needs ./landlock.so */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Fails each call whose number passes `test`, if its argument has one of `bits`, or always if there are none. */
static void deny_where(int test, int call, int argument, unsigned bits, int error) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | test, call, 0, 4),
        /* A tracer skips a call by giving it the number -1. */
        BPF_JUMP(BPF_JMP | BPF_JEQ, -1, 3, 0),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument),
        BPF_JUMP(BPF_JMP | BPF_JSET, bits, 0, bits ? 1 : 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) _exit(99);
}

static void deny(int call, int argument, unsigned bits, int error) { deny_where(BPF_JEQ, call, argument, bits, error); }

static void keep_dockers_capabilities(void) {
    const int kept[] = {CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_FSETID, CAP_KILL, CAP_SETGID, CAP_SETUID,
                        CAP_SETPCAP, CAP_NET_BIND_SERVICE, CAP_NET_RAW, CAP_SYS_CHROOT, CAP_MKNOD, CAP_AUDIT_WRITE,
                        CAP_SETFCAP};
    unsigned long long mask = 0;
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) mask |= 1ULL << kept[i];
    for (int capability = 0; capability < 64; capability++)
        if (!(mask >> capability & 1)) prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
}

int main(int argc, char **argv) {
    if (argc < 3) return 99;
#define LACKS(feature) strstr(argv[1], feature)
    if (LACKS("namespaces") || LACKS("docker")) {
        deny(SYS_unshare, 0, 0, EPERM);
        deny(SYS_setns, 0, 0, EPERM);
        deny(SYS_clone3, 0, 0, ENOSYS);
        deny(SYS_clone, 0, CLONE_NEWUSER, EPERM);
    }
    if (LACKS("docker")) {
        keep_dockers_capabilities();
        deny(SYS_kcmp, 0, 0, EPERM);
        deny(SYS_pidfd_getfd, 0, 0, EPERM);
        deny(SYS_personality, 0, 0x40000, EPERM);
    }
    if (LACKS("4.14")) deny_where(BPF_JGT, SYS_statx, 0, 0, ENOSYS);
    if (LACKS("version-1")) setenv("LD_PRELOAD", realpath("landlock.so", NULL), 1);
    if (LACKS("landlock")) deny(SYS_landlock_create_ruleset, 0, 0, ENOSYS);
    if (LACKS("listener") || LACKS("4.14")) deny(SYS_seccomp, 1, SECCOMP_FILTER_FLAG_NEW_LISTENER, EBUSY);
    if (LACKS("ptrace")) deny(SYS_ptrace, 0, 0, EPERM);
    if (LACKS("seccomp")) deny(SYS_seccomp, 0, 0, ENOSYS);
    execv(argv[2], argv + 2);
    return 99;
}
