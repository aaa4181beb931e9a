/* The least that a grader must do for each of gradeline's promises, as floors for the benchmarks.
 *
 *     on-terminal terminal|turns|sandbox|files FOLDER CASES [NAME=VALUE...] COMMAND...
 *
 * Runs the command once for each of FOLDER/0.in, FOLDER/1.in and so on, and prints "pass" if its game came to an end.
 * Each level adds to the one before:
 *
 * terminal  Once the first prompt is there, all the input is typed.
 * turns     A seccomp listener holds each wait for input. The output so far is taken, and one line is given.
 * sandbox   Each run has its own session, and a Landlock ruleset of three rules.
 * files     Each run has a fresh copy of the script, if there is one. Each `openat` is held and its path read, as a private
 *           /tmp needs where there are no namespaces.
 *
 * No level limits, compares, caches or reports anything, and the last would not contain a program that tried to leave. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pty.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* Linux 6.6's way to keep both sides of a held call on one core, which older headers lack. */
#define SET_LISTENER_FLAGS 0x40082104
#define SYNC_WAKE_UP 1

static enum { TERMINAL, TURNS, SANDBOX, FILES } level;
static char **command, input[4096], output[1 << 16];
static size_t printed;
static int ours, theirs, listener, root, folder;

/* Holds a `read` of descriptor 0, an `epoll_pwait` that may block, which is how Node waits, and perhaps `openat`. */
static int hold_calls(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_openat, level >= FILES ? 6 : 7, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_read, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 3, 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_epoll_pwait, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 1, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
}

static int allow(int ruleset, int target, __u64 rights) {
    struct landlock_path_beneath_attr rule = {rights, target};
    return (int)syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

/* It may read anything, and write only to its folder and its terminal. */
static int confine(void) {
    __u64 read = LANDLOCK_ACCESS_FS_READ_FILE, write = LANDLOCK_ACCESS_FS_WRITE_FILE;
    struct landlock_ruleset_attr handled = {.handled_access_fs = read | write};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    return setsid() < 0 || ioctl(theirs, TIOCSCTTY, 0) || allow(ruleset, root, read) ||
           allow(ruleset, folder, write) || allow(ruleset, theirs, write) ||
           syscall(SYS_landlock_restrict_self, ruleset, 0);
}

static int become_program(void *unused) {
    (void)unused;
    /* Until `unshare` the descriptors are the parent's too, which is how it gets the listener. */
    if (level >= TURNS && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || (listener = hold_calls()) < 0)) return 126;
    if (unshare(CLONE_FILES) || (level >= SANDBOX && confine())) return 126;
    for (int descriptor = 0; descriptor < 3; descriptor++) dup2(theirs, descriptor);
    execvp(command[0], command);
    return 127;
}

static int take_output(void) {
    ssize_t count = read(ours, output + printed, sizeof output - printed);
    if (count > 0) printed += (size_t)count;
    return count > 0;
}

/* The terminal has room for a whole game, and waking for each line of it would cost more. */
static int type_at_once(void) {
    close(theirs);
    while (!memchr(output, '?', printed) && take_output()) continue;
    return write(ours, input, strlen(input)) > 0 && write(ours, (char[]){CEOF}, 1) > 0;
}

static int type_by_turns(pid_t child, int ended) {
    ioctl(listener, SET_LISTENER_FLAGS, SYNC_WAKE_UP);
    fcntl(ours, F_SETFL, O_NONBLOCK);
    struct pollfd events[] = {{listener, POLLIN, 0}, {ended, POLLIN, 0}}, unread = {theirs, POLLIN, 0};
    char *line = input;
    while (poll(events, 2, -1) > 0 && events[0].revents & POLLIN) {
        struct seccomp_notif call = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call)) continue;
        struct seccomp_notif_resp reply = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        size_t length = *line ? strcspn(line, "\n") + 1 : 0;
        while (call.data.nr != SYS_openat && take_output()) continue;
        if (call.data.nr == SYS_openat) {
            char path[64];
            struct iovec from = {(void *)call.data.args[1], sizeof path}, to = {path, sizeof path};
            process_vm_readv(child, &to, 1, &from, 1, 0);
        } else if (call.data.nr == SYS_read) {
            if (length > call.data.args[2]) length = call.data.args[2];
            struct iovec from = {line, length}, to = {(void *)call.data.args[1], length};
            reply.flags = 0;
            reply.val = process_vm_writev(child, &from, 1, &to, 1, 0);
            line += length;
        } else if ((pid_t)call.pid == child && printed && !poll(&unread, 1, 0)) {
            if (write(ours, length ? line : (char[]){CEOF}, length ? length : 1) < 0) return 0;
            line += length;
        }
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    }
    close(listener);
    close(theirs);
    return !*line;
}

static int plays_to_the_end(void) {
    static _Alignas(16) char stack[1 << 16];
    struct termios modes;
    if (openpty(&ours, &theirs, NULL, NULL, NULL) || tcgetattr(theirs, &modes)) return 0;
    modes.c_lflag &= ~(tcflag_t)ECHO;
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(theirs, TCSANOW, &modes);
    int ended, flags = CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_PIDFD | SIGCHLD;
    pid_t child = clone(become_program, stack + sizeof stack, flags, NULL, &ended);
    printed = 0;
    int typed_all = child > 0 && (level == TERMINAL ? type_at_once() : type_by_turns(child, ended));
    waitpid(child, NULL, 0);
    while (take_output()) continue;
    close(ended);
    close(ours);
    return typed_all && memmem(output, printed, "Thank you", 9);
}

/* The last run may have changed it. */
static int renew(const char *script) {
    static char text[1 << 16];
    static ssize_t length;
    if (!length) length = read(open(script, O_RDONLY | O_CLOEXEC), text, sizeof text);
    int file = unlink(script) ? -1 : creat(script, 0644);
    return write(file, text, (size_t)length) == length && !close(file);
}

int main(int count, char **args) {
    static const char *const names[] = {"terminal", "turns", "sandbox", "files"};
    if (count < 5) return 2;
    while (level < FILES && strcmp(args[1], names[level])) level++;
    root = open("/", O_PATH | O_CLOEXEC), folder = open(".", O_PATH | O_CLOEXEC);
    for (command = args + 4; command[1] && strchr(*command, '='); command++) putenv(*command);
    for (int number = 0; number < atoi(args[3]); number++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%d.in", args[2], number);
        int file = open(path, O_RDONLY);
        ssize_t length = read(file, input, sizeof input - 1);
        if (length < 0) return 1;
        close(file);
        input[length] = '\0';
        if (level >= FILES && command[1] && !renew(command[1])) return 1;
        if (plays_to_the_end()) puts("pass");
    }
}
