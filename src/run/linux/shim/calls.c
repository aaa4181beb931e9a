/* Wraps the functions whose system calls gradeline holds, and those that take a path.
 *
 * A signal that arrives just as a call is held makes the call fail with EINTR, even `fork` or `kill`, which
 * never do so by hand. Such a call is made again. A path is moved if it is in /tmp, and gradeline is told if
 * it was denied. */

enum {
    PATH_0 = 1, PATH_1 = 2, PATH_2 = 4, PATH_3 = 8, /* Which arguments are paths. */
    POINTER = 16,                                   /* It fails by returning null, not -1. */
    ERROR_NUMBER = 32,                              /* It fails by returning the error. */
    OPENS = 64,
};

/* Opening a named pipe waits for the other end, and that is meant to be interrupted. */
static int is_named_pipe(const char *path) {
    struct stat file;
    int is_pipe = !syscall(SYS_newfstatat, AT_FDCWD, path, &file, 0) && S_ISFIFO(file.st_mode);
    errno = EINTR;
    return is_pipe;
}

static int has_failed(long result, int traits) { return traits & POINTER ? !result : (int)result == -1; }

static long call_uninterrupted(any_function **real, const char *name, const long *args, int traits) {
    const char *path = traits & 15 ? (const char *)args[__builtin_ctz((unsigned)traits)] : NULL;
    for (int before = errno;; errno = before) {
        long result = call_real(real, name, args);
        int error = traits & ERROR_NUMBER ? (int)result : has_failed(result, traits) ? errno : 0;
        if (error == EACCES && path) ask_gradeline(NOTE_DENIED, (long)path);
        if (error != EINTR || (traits & OPENS && is_named_pipe(path))) return result;
    }
}

/* Apart from its caller, so that only a call with such a path needs this much stack. */
__attribute__((noinline)) static long call_with_moved_paths(any_function **real, const char *name, long *args,
                                                            int traits) {
    char rooms[2][PATH_ROOM];
    int first = __builtin_ctz((unsigned)traits);
    long given = args[first];
    for (int i = 0, used = 0; i < 4; i++)
        if (traits & 1 << i) args[i] = (long)private_path((const char *)args[i], rooms[used++]);
    long result = call_uninterrupted(real, name, args, traits);
    /* The real /tmp may have the file, and then it is the sandbox that hides it. */
    if (args[first] != given && has_failed(result, traits) && errno == ENOENT) ask_gradeline(NOTE_DENIED, given);
    return result;
}

static long forward(any_function **real, const char *name, long *args, int traits) {
    for (int i = 0; i < 4; i++) {
        const char *path = (const char *)args[i];
        if (traits & 1 << i && path && path[0] == '/' && path[1] && strchr("tvd", path[1]))
            return call_with_moved_paths(real, name, args, traits);
    }
    return call_uninterrupted(real, name, args, traits);
}

#define WRAP(name, traits) \
    WRAPPER(name) { \
        static any_function *real; \
        return forward(&real, #name, ARGUMENTS, traits); \
    }
#define WRAP_64(name, traits) WRAP(name, traits) WRAP(name##64, traits)

WRAP_64(open, PATH_0 | OPENS) WRAP_64(openat, PATH_1 | OPENS) WRAP_64(creat, PATH_0 | OPENS)
WRAP(__open_2, PATH_0 | OPENS) WRAP(__open64_2, PATH_0 | OPENS)
WRAP(__openat_2, PATH_1 | OPENS) WRAP(__openat64_2, PATH_1 | OPENS)
WRAP_64(fopen, PATH_0 | POINTER | OPENS) WRAP_64(freopen, PATH_0 | POINTER | OPENS)
WRAP(opendir, PATH_0 | POINTER) WRAP_64(scandir, PATH_0)
WRAP(access, PATH_0) WRAP(eaccess, PATH_0) WRAP(euidaccess, PATH_0) WRAP(faccessat, PATH_1)
WRAP(mkdir, PATH_0) WRAP(mkdirat, PATH_1) WRAP(mkfifo, PATH_0) WRAP(mkfifoat, PATH_1)
WRAP(mknod, PATH_0) WRAP(mknodat, PATH_1)
WRAP(rmdir, PATH_0) WRAP(unlink, PATH_0) WRAP(unlinkat, PATH_1) WRAP(remove, PATH_0)
WRAP(rename, PATH_0 | PATH_1) WRAP(renameat, PATH_1 | PATH_3) WRAP(renameat2, PATH_1 | PATH_3)
WRAP(link, PATH_0 | PATH_1) WRAP(linkat, PATH_1 | PATH_3)
WRAP(symlink, PATH_0 | PATH_1) WRAP(symlinkat, PATH_0 | PATH_2) WRAP(readlink, PATH_0) WRAP(readlinkat, PATH_1)
WRAP(chmod, PATH_0) WRAP(fchmod, 0) WRAP(fchmodat, PATH_1) WRAP_64(truncate, PATH_0)
WRAP(utime, PATH_0) WRAP(utimes, PATH_0) WRAP(utimensat, PATH_1) WRAP(futimens, 0)
WRAP(ftok, PATH_0)
WRAP(execve, PATH_0) WRAP(execv, PATH_0) WRAP(execvp, PATH_0)
WRAP(kill, 0) WRAP(killpg, 0) WRAP(raise, 0) WRAP(sigqueue, 0) WRAP(pthread_kill, ERROR_NUMBER)
WRAP(setpgid, 0) WRAP(setpgrp, 0) WRAP(setsid, 0)
WRAP(alarm, 0) WRAP(setitimer, 0) WRAP(timer_create, 0) WRAP_64(getrlimit, 0) WRAP_64(setrlimit, 0)
WRAP(shmget, 0) WRAP(shmctl, 0) WRAP(semget, 0) WRAP(semctl, 0) WRAP(msgget, 0) WRAP(msgctl, 0)
WRAP(mq_open, 0) WRAP(mq_unlink, 0)

WRAPPER(shmat) {
    static any_function *real;
    long address;
    while ((address = call_real(&real, "shmat", ARGUMENTS)) == -1 && errno == EINTR) continue;
    return address;
}

WRAPPER(fork) {
    static any_function *real;
    long child = forward(&real, "fork", ARGUMENTS, 0);
    if ((int)child == 0) clock_is_shared = 0;
    return child;
}

/* `result` is the argument that the description is written to. */
#define WRAP_STAT(name, traits, result) \
    WRAPPER(name) { \
        static any_function *real; \
        long failed = forward(&real, #name, ARGUMENTS, traits); \
        if (!(int)failed) move_file_times((struct stat *)result); \
        return failed; \
    }
#define WRAP_STAT_64(name, traits, result) WRAP_STAT(name, traits, result) WRAP_STAT(name##64, traits, result)

WRAP_STAT_64(stat, PATH_0, b) WRAP_STAT_64(lstat, PATH_0, b) WRAP_STAT_64(fstat, 0, b)
WRAP_STAT_64(fstatat, PATH_1, c)
/* Their names before glibc 2.33. */
WRAP_STAT_64(__xstat, PATH_1, c) WRAP_STAT_64(__lxstat, PATH_1, c) WRAP_STAT_64(__fxstat, 0, c)
WRAP_STAT_64(__fxstatat, PATH_2, d)

WRAPPER(statx) {
    static any_function *real;
    long failed = forward(&real, "statx", ARGUMENTS, PATH_1);
    if (!(int)failed) move_statx_times((char *)e);
    return failed;
}

/* Some runtimes make a socket only to see whether the machine has a network, and must not be reported for
 * that. So where the run can have no network, this gives a socket that fails when it is bound or connected. */
WRAPPER(socket) {
    static any_function *real;
    long made = forward(&real, "socket", ARGUMENTS, 0);
    if ((int)made >= 0 || errno != EACCES || (int)a != AF_INET || (b & 15) != SOCK_STREAM) return made;
    a = AF_UNIX, c = 0;
    return forward(&real, "socket", ARGUMENTS, 0);
}

#define WRAP_ADDRESS(name, which, may_wait) \
    WRAPPER(name) { \
        static any_function *real; \
        struct sockaddr_un moved; \
        long *args = ARGUMENTS; \
        move_address(args, which, &moved); \
        return may_wait ? call_real(&real, #name, args) : forward(&real, #name, args, 0); \
    }
WRAP_ADDRESS(bind, 1, 0) WRAP_ADDRESS(connect, 1, 1) WRAP_ADDRESS(sendto, 4, 1)
