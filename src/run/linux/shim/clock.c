/* Makes every clock agree with the sleeps that were skipped, and pins the time of day where a case has
 * `chance`. A program reads the clock without a system call, so this can only be done inside it. */

#define SECOND 1000000000LL
#define PINNED_START (1700000000LL * SECOND)
/* A pinned clock moves on a little at each reading, so that a loop which waits for it ends. The steps are
 * uneven, since some programs take its last digits for a random number. */
#define MEAN_STEP 100000ULL

/* gradeline writes here once it has been told the address: see clock.rs. */
static volatile struct {
    uint64_t cookie;
    int64_t skipped, inputs, skipping_since;
} shared = {0x6b636f6c63656461, 0, 0, 0};

static int clock_is_shared, supervised;
static int64_t stepped, skipped_here;

static int64_t skipped(void) {
    if (!clock_is_shared) {
        supervised = ask_gradeline(SHARE_CLOCK, (long)&shared);
        clock_is_shared = 1;
    }
    return shared.skipped + skipped_here;
}

/* For a sleep that gradeline cannot recognise from outside. False if it must really be slept. */
static int skip(int64_t length) {
    skipped();
    if (supervised) return ask_gradeline(SKIP, length);
    skipped_here += length;
    return 1;
}

static int64_t nanoseconds(const struct timespec *time) { return time->tv_sec * SECOND + time->tv_nsec; }

static struct timespec timespec_of(int64_t time) {
    return time < 0 ? (struct timespec){0, 0} : (struct timespec){time / SECOND, time % SECOND};
}

static int read_real_clock(clockid_t clock, struct timespec *now) {
    REAL(clock_gettime);
    return real(clock, now);
}

static int64_t real_time_of_day(void) {
    struct timespec now;
    read_real_clock(CLOCK_REALTIME, &now);
    return nanoseconds(&now);
}

static int64_t pinned_time(int counts_inputs) {
    int64_t now = PINNED_START + (int64_t)(seed % 100000000) * SECOND + skipped();
    return now + stepped + (counts_inputs ? shared.inputs * SECOND : 0);
}

static int64_t read_pinned_clock(int counts_inputs) {
    skipped();
    /* With no supervisor, nobody counts the inputs, so each reading stands for one. */
    stepped += (int64_t)(draw(&ticks) % (2 * MEAN_STEP)) + (supervised ? 1 : SECOND);
    return pinned_time(counts_inputs);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int failed = read_real_clock(clock, now);
    if (failed || clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return failed;
    int time_of_day = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    /* A full-screen game times its steps by this clock, so a key must not move it. */
    *now = timespec_of(time_of_day && pinned() ? read_pinned_clock(!keys) : nanoseconds(now) + skipped());
    return 0;
}

int gettimeofday(struct timeval *now, void *zone) {
    struct timespec exact;
    struct timeval *volatile wanted = now; /* Declared non-null, yet null is allowed. */
    if (zone) memset(zone, 0, sizeof(struct timezone));
    clock_gettime(CLOCK_REALTIME, &exact);
    if (wanted) *wanted = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}

int timespec_get(struct timespec *now, int base) {
    return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, now) ? base : 0;
}

time_t time(time_t *copy) {
    struct timespec now;
    if (pinned()) now = timespec_of(read_pinned_clock(1));
    else clock_gettime(CLOCK_REALTIME, &now);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
}

struct old_time { time_t seconds; unsigned short milliseconds; short zone, summer; };

int ftime(struct old_time *now) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct old_time){exact.tv_sec, (unsigned short)(exact.tv_nsec / 1000000), 0, 0};
    return 0;
}

clock_t times(struct tms *used) {
    REAL(times);
    return real(used) + skipped() / (SECOND / sysconf(_SC_CLK_TCK));
}

int sysinfo(struct sysinfo *machine) {
    REAL(sysinfo);
    int failed = real(machine);
    if (!failed) machine->uptime += skipped() / SECOND;
    return failed;
}

/* How far a file's times are behind the program's clock. gradeline moves the files that were written before
 * the last skip. One written since then still has the kernel's time, which it knows by the two being equal. */
static int64_t file_lag(int64_t modified, int64_t changed) {
    int64_t lag = skipped();
    return shared.skipping_since && modified == changed && modified >= shared.skipping_since ? lag : 0;
}

static void move_file_times(struct stat *file) {
    int64_t lag = file_lag(nanoseconds(&file->st_mtim), nanoseconds(&file->st_ctim));
    if (lag) file->st_mtim = file->st_ctim = timespec_of(nanoseconds(&file->st_mtim) + lag);
}

/* `struct statx` has these two at this offset. Older C libraries do not declare it. */
static void move_statx_times(char *file) {
    struct { int64_t seconds; uint32_t nanoseconds, reserved; } *times = (void *)(file + 96);
    int64_t changed = times[0].seconds * SECOND + times[0].nanoseconds;
    int64_t lag = file_lag(times[1].seconds * SECOND + times[1].nanoseconds, changed);
    for (int i = 0; lag && i < 2; i++) {
        times[i].seconds = (changed + lag) / SECOND;
        times[i].nanoseconds = (uint32_t)((changed + lag) % SECOND);
    }
}

/* A deadline is in the program's time, and the kernel needs it in its own. Not every call names its clock,
 * but the others count from the machine's start, so only the time of day is past 2001. */
static int is_pinned_deadline(const struct timespec *deadline) {
    return deadline->tv_sec > 1000000000 && pinned();
}

static int is_never(const struct timespec *deadline) { return deadline->tv_sec > INT64_MAX / SECOND / 2; }

static struct timespec in_real_time(const struct timespec *deadline) {
    if (is_never(deadline) || (unsigned long)deadline->tv_nsec >= SECOND) return *deadline;
    int64_t lead = is_pinned_deadline(deadline) ? pinned_time(!keys) - real_time_of_day() : skipped();
    return timespec_of(nanoseconds(deadline) - lead);
}

static long wait_until(any_function **real, const char *name, long *args, int which) {
    const struct timespec *deadline = (const struct timespec *)args[which];
    if (!deadline) return call_real(real, name, args);
    struct timespec until = in_real_time(deadline);
    args[which] = (long)&until;
    long result = call_real(real, name, args);
    /* A pinned clock stands still in a wait, and a program that timed out expects to be past its deadline. */
    if (is_pinned_deadline(deadline) && !is_never(deadline) && real_time_of_day() >= nanoseconds(&until)) {
        int64_t behind = nanoseconds(deadline) - pinned_time(!keys);
        if (behind > 0) stepped += behind;
    }
    return result;
}

#define DEADLINE(name, which) \
    WRAPPER(name) { \
        static any_function *real; \
        return wait_until(&real, #name, ARGUMENTS, which); \
    }
DEADLINE(sem_timedwait, 1) DEADLINE(sem_clockwait, 2)
DEADLINE(pthread_mutex_timedlock, 1) DEADLINE(pthread_mutex_clocklock, 2)
DEADLINE(pthread_rwlock_timedrdlock, 1) DEADLINE(pthread_rwlock_clockrdlock, 2)
DEADLINE(pthread_rwlock_timedwrlock, 1) DEADLINE(pthread_rwlock_clockwrlock, 2)
DEADLINE(pthread_timedjoin_np, 2) DEADLINE(pthread_clockjoin_np, 3)
DEADLINE(pthread_cond_clockwait, 3)
DEADLINE(cnd_timedwait, 2) DEADLINE(mtx_timedlock, 1)
DEADLINE(mq_timedsend, 4) DEADLINE(mq_timedreceive, 4)

WRAPPER(pthread_cond_timedwait) {
    /* Before glibc 2.36, dlsym finds an older version with another layout on x86-64. */
    static any_function *real;
    if (!real) real = (any_function *)dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
    return wait_until(&real, "pthread_cond_timedwait", ARGUMENTS, 2);
}

/* As a length of time, the sleep can be skipped like any other. */
int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left) {
    REAL(clock_nanosleep);
    struct timespec now;
    if (!(flags & TIMER_ABSTIME) || is_never(until) || clock_gettime(clock, &now))
        return real(clock, flags, until, left);
    struct timespec length = timespec_of(nanoseconds(until) - nanoseconds(&now));
    return real(clock, 0, &length, NULL);
}

#define TIMER(name) \
    WRAPPER(name) { \
        static any_function *real; \
        struct itimerspec setting; \
        long result; \
        if (b & TIMER_ABSTIME && c && nanoseconds(&((struct itimerspec *)c)->it_value)) { \
            setting = *(struct itimerspec *)c; \
            setting.it_value = in_real_time(&setting.it_value); \
            setting.it_value.tv_nsec |= 1; /* Zero would switch the timer off. */ \
            c = (long)&setting; \
        } \
        while ((int)(result = call_real(&real, #name, ARGUMENTS)) < 0 && errno == EINTR) continue; \
        return result; \
    }
TIMER(timer_settime) TIMER(timerfd_settime)

/* Some runtimes make their timed waits, read their clocks and look at files through this. */
long syscall(long number, ...) {
    REAL(syscall);
    long args[6];
    struct timespec until;
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) args[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_clock_gettime && args[1]) return clock_gettime((clockid_t)args[0], (void *)args[1]);
    if (number == SYS_futex && ((int)args[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && args[3]) {
        until = in_real_time((const struct timespec *)args[3]);
        args[3] = (long)&until;
    }
    char path[PATH_ROOM];
    if (number == SYS_statx) args[1] = (long)private_path((const char *)args[1], path);
    long result = real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
    if (number == SYS_statx && result == 0) move_statx_times((char *)args[4]);
    return result;
}
