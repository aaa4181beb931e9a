/* Gives the run a /tmp, /var/tmp and /dev/shm of its own, by changing paths on their way into the C library.
 *
 * GRADELINE_TMP lists, between colons, the folder that holds the stand-ins and then the real paths that are
 * to be left alone. This is a convenience and no protection: the real folders are closed to the run anyway.
 * sandbox/files.rs follows the same rule for calls that do not come through here. */

#define PATH_ROOM 1024

static const char *private_folders(void) {
    static const char *list;
    if (!list) list = getenv("GRADELINE_TMP");
    return list;
}

static int is_under(const char *path, const char *folder, size_t length) {
    return !strncmp(path, folder, length) && (path[length] == '/' || !path[length]);
}

/* Either `path` itself, or its stand-in, written into `room`. */
static const char *private_path(const char *path, char room[PATH_ROOM]) {
    static const char folders[][2][12] = {{"/tmp", "/tmp"}, {"/var/tmp", "/var-tmp"}, {"/dev/shm", "/shm"}};
    const char *list = path && path[0] == '/' ? private_folders() : NULL;
    for (size_t i = 0; list && i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i][0]), root = strcspn(list, ":");
        if (!is_under(path, folders[i][0], length)) continue;
        for (const char *real = list + root; *real++; real += strcspn(real, ":"))
            if (is_under(path, real, strcspn(real, ":"))) return path;
        if (root + strlen(path) >= PATH_ROOM) return path;
        char *rest = stpcpy(mempcpy(room, list, root), folders[i][1]);
        int saved = errno;
        if (syscall(SYS_faccessat, AT_FDCWD, room, F_OK))
            while (syscall(SYS_mkdirat, AT_FDCWD, room, 0700) && errno == EINTR) continue;
        errno = saved;
        strcpy(rest, path + length);
        return room;
    }
    return path;
}

/* Turns a path in the stand-in for /tmp back into the one that the program knows. */
static char *shown_path(char *path) {
    const char *list = path ? private_folders() : NULL;
    size_t root = list ? strcspn(list, ":") : 0;
    if (list && !strncmp(path, list, root) && is_under(path + root, "/tmp", 4))
        memmove(path, path + root, strlen(path + root) + 1);
    return path;
}

char *getcwd(char *buffer, size_t size) {
    REAL(getcwd);
    return shown_path(real(buffer, size));
}

char *get_current_dir_name(void) {
    REAL(get_current_dir_name);
    return shown_path(real());
}

WRAPPER(realpath) {
    static any_function *real;
    char room[PATH_ROOM];
    /* dlsym may find the oldest version, which cannot allocate the result. */
    if (!real) real = (any_function *)dlvsym(RTLD_NEXT, "realpath", "GLIBC_2.3");
    a = (long)private_path((const char *)a, room);
    return (long)shown_path((char *)call_real(&real, "realpath", ARGUMENTS));
}

int chdir(const char *path) {
    REAL(chdir);
    char room[PATH_ROOM];
    int saved = errno, leaves_tmp = !strcmp(path, "..") && getcwd(room, sizeof room) && !strcmp(room, "/tmp");
    errno = saved;
    return real(leaves_tmp ? "/" : private_path(path, room));
}

/* These fill in the end of their first argument. */
#define TEMPLATE(name, returns_it) \
    WRAPPER(name) { \
        static any_function *real; \
        char room[PATH_ROOM], *template = (char *)a; \
        a = (long)private_path(template, room); \
        long result = call_real(&real, #name, ARGUMENTS); \
        if (a == (long)room) strcpy(strrchr(template, '/'), strrchr(room, '/')); \
        return returns_it && result ? (long)template : result; \
    }
TEMPLATE(mkstemp, 0) TEMPLATE(mkstemps, 0) TEMPLATE(mkostemp, 0) TEMPLATE(mkostemps, 0)
TEMPLATE(mkstemp64, 0) TEMPLATE(mkstemps64, 0) TEMPLATE(mkostemp64, 0) TEMPLATE(mkostemps64, 0)
TEMPLATE(mkdtemp, 1)

/* The C library's own versions of those below open their files out of our sight. */

static int open_new(char *template) { return (int)wrapper_mkstemp((long)template, 0, 0, 0, 0, 0); }

FILE *tmpfile(void) {
    char name[] = "/tmp/tmpfXXXXXX";
    int file = open_new(name);
    return file < 0 ? NULL : (unlink(name), fdopen(file, "w+b"));
}

FILE *tmpfile64(void) { return tmpfile(); }

/* Null, with errno set, if the name is not valid. */
static const char *shared_path(const char *prefix, const char *name, char room[PATH_ROOM]) {
    name += strspn(name, "/");
    if (!*name || strchr(name, '/')) return errno = EINVAL, NULL;
    if (strlen(prefix) + strlen(name) > NAME_MAX) return errno = ENAMETOOLONG, NULL;
    strcpy(stpcpy(stpcpy(room, "/dev/shm/"), prefix), name);
    return room;
}

int shm_open(const char *name, int flags, mode_t mode) {
    char path[PATH_ROOM];
    return shared_path("", name, path) ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode) : -1;
}

int shm_unlink(const char *name) {
    char path[PATH_ROOM];
    return shared_path("", name, path) ? unlink(path) : -1;
}

/* The semaphore gets its name only once it is whole, so that no other process can open it half made. */
static int create_semaphore(const char *path, unsigned value) {
    char draft[] = "/dev/shm/sem.XXXXXX";
    sem_t initial;
    REAL(sem_init); /* Linked in the usual way, it would load libpthread into every program. */
    int file = real(&initial, 1, value) ? -1 : open_new(draft);
    if (file < 0) return -1;
    int failed = write(file, &initial, sizeof initial) != sizeof initial || link(draft, path), saved = errno;
    unlink(draft);
    if (failed) close(file);
    errno = saved;
    return failed ? -1 : file;
}

WRAPPER(sem_open) {
    static any_function *real;
    char path[PATH_ROOM];
    if (!private_folders()) return call_real(&real, "sem_open", ARGUMENTS);
    if (!shared_path("sem.", (const char *)a, path)) return (long)SEM_FAILED;
    int file = b & O_CREAT ? create_semaphore(path, (unsigned)d) : -1;
    if (!(b & O_CREAT) || (file < 0 && errno == EEXIST && !(b & O_EXCL))) file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return (long)SEM_FAILED;
    void *semaphore = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return (long)(semaphore == MAP_FAILED ? SEM_FAILED : semaphore);
}

int sem_close(sem_t *semaphore) {
    REAL(sem_close);
    return private_folders() ? munmap(semaphore, sizeof *semaphore) : real(semaphore);
}

int sem_unlink(const char *name) {
    char path[PATH_ROOM];
    return shared_path("sem.", name, path) ? unlink(path) : -1;
}

/* Moves the address of a Unix socket as any path is moved. An abstract name is open to the whole machine, so
 * it becomes a file too. `args[which]` is the address, and the next its length. */
static void move_address(long *args, int which, struct sockaddr_un *moved) {
    const struct sockaddr_un *given = (const struct sockaddr_un *)args[which];
    size_t start = offsetof(struct sockaddr_un, sun_path), length = (socklen_t)args[which + 1];
    if (!given || length <= start || length > sizeof *given || given->sun_family != AF_UNIX) return;
    char path[PATH_ROOM] = "", room[PATH_ROOM];
    if (given->sun_path[0]) memcpy(path, given->sun_path, length - start);
    else {
        uint64_t hash = 0;
        for (size_t i = 0; i < length - start; i++) hash += (unsigned char)given->sun_path[i], hash = draw(&hash);
        snprintf(path, sizeof path, "/dev/shm/socket.%llx", (unsigned long long)hash);
    }
    if (private_path(path, room) != room || strlen(room) >= sizeof moved->sun_path) return;
    *moved = (struct sockaddr_un){.sun_family = AF_UNIX};
    strcpy(moved->sun_path, room);
    args[which] = (long)moved, args[which + 1] = sizeof *moved;
}
