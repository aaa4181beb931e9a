/* Preloaded into every program under test. The clock is read without a system call, so only code
 * inside the process can make it agree with skipped sleeps, or pin it. See docs/protocols.md. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000LL
#define PINNED_START (1700000000LL * SECOND)
/* A pinned clock creeps on at each reading, so that a loop which waits for it ends. It does so
 * unevenly, since some programs take its last digits for a random number. */
#define CREEP 100000ULL
#define REAL(name) \
    static __typeof__(name) *real; \
    if (!real) real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)

/* gradeline writes here once it has been told the address: see clock.rs. */
#define ANNOUNCEMENT (-0x6772)
static volatile struct {
    uint64_t cookie;
    int64_t skipped, inputs;
} shared = {0x6b636f6c63656461, 0, 0};

static enum { UNREAD, FREE, PINNED } mode;
static int announced, supervised, keys, reseeding;
static uint64_t seed, stream, ticks;
static int64_t crept, skipped_here;

static int pinned(void) {
    if (mode == UNREAD) {
        const char *pin = getenv("GRADELINE_PIN"), *number = getenv("GRADELINE_SEED");
        for (; number && *number; number++) seed = seed * 10 + (uint64_t)(*number - '0');
        stream = seed;
        ticks = ~seed;
        keys = pin && strstr(pin, "keys");
        reseeding = pin && strstr(pin, "seeds");
        mode = pin ? PINNED : FREE;
    }
    return mode == PINNED;
}

/* SplitMix64. */
static uint64_t draw(uint64_t *state) {
    uint64_t bits = __atomic_add_fetch(state, 0x9e3779b97f4a7c15, __ATOMIC_RELAXED);
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int64_t skipped(void) {
    if (!announced) {
        announced = 1;
        supervised = syscall(SYS_getpgid, ANNOUNCEMENT, &shared) == 0;
    }
    return shared.skipped + skipped_here;
}

static int64_t nanoseconds(const struct timespec *time) { return time->tv_sec * SECOND + time->tv_nsec; }

static struct timespec timespec_of(int64_t time) {
    return time < 0 ? (struct timespec){0, 0} : (struct timespec){time / SECOND, time % SECOND};
}

static int64_t pinned_now(int count_inputs) {
    int64_t now = PINNED_START + (int64_t)(seed % 100000000) * SECOND + skipped();
    crept += (int64_t)(draw(&ticks) % (2 * CREEP)) + (supervised ? 1 : SECOND); /* Unsupervised, nobody counts the inputs. */
    return now + crept + (count_inputs ? shared.inputs * SECOND : 0);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    REAL(clock_gettime);
    int failed = real(clock, now);
    if (failed || clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return failed;
    int time_of_day = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    /* A full-screen game times its steps by this clock, so a key must not move it. */
    *now = timespec_of(time_of_day && pinned() ? pinned_now(!keys) : nanoseconds(now) + skipped());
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
    if (pinned()) now = timespec_of(pinned_now(1));
    else clock_gettime(CLOCK_REALTIME, &now);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
}

/* A deadline is in the program's time, and the kernel needs it in its own. */

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left) {
    REAL(clock_nanosleep);
    struct timespec now;
    if (!(flags & TIMER_ABSTIME) || clock_gettime(clock, &now)) return real(clock, flags, until, left);
    struct timespec length = timespec_of(nanoseconds(until) - nanoseconds(&now));
    return real(clock, 0, &length, NULL);
}

static struct timespec unskipped(const struct timespec *deadline) {
    int never = deadline->tv_sec > INT64_MAX / SECOND - 1;
    return never ? *deadline : timespec_of(nanoseconds(deadline) - skipped());
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
    REAL(sem_clockwait);
    struct timespec until = unskipped(deadline);
    return real(semaphore, clock, &until);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    REAL(sem_timedwait);
    struct timespec until = unskipped(deadline);
    return real(semaphore, &until);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
    REAL(pthread_mutex_timedlock);
    struct timespec until = unskipped(deadline);
    return real(mutex, &until);
}

/* Rust's timed waits and C++'s futures come this way. */
long syscall(long number, ...) {
    REAL(syscall);
    long args[6];
    struct timespec until;
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++) args[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_futex && ((int)args[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET && args[3]) {
        until = unskipped((const struct timespec *)args[3]);
        args[3] = (long)&until;
    }
    return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *deadline) {
    REAL(pthread_cond_clockwait);
    struct timespec until = unskipped(deadline);
    return real(condition, mutex, clock, &until);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
    /* Before glibc 2.36, dlsym finds an older version with another layout on x86-64. */
    static __typeof__(pthread_cond_timedwait) *real;
    if (!real) real = dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.2");
    if (!real) real = dlsym(RTLD_NEXT, __func__);
    struct timespec until = unskipped(deadline);
    return real(condition, mutex, &until);
}

/* To the kernel, Java's Thread.sleep looks like any other timed wait. The variable, set for programs
 * that start no threads, gives the nanoseconds in this JVM's unit of sleep. */
#define JAVA_SLEEP(name) \
    void name(void *environment, void *class, int64_t length) { \
        REAL(name); \
        const char *unit = getenv("GRADELINE_JAVA_SLEEP"); \
        int64_t scale = unit && unit[1] ? 1000000 : 1; \
        if (unit && length > 0 && length < 86400 * SECOND / scale) skipped_here += length * scale; \
        else real(environment, class, length); \
    }
JAVA_SLEEP(JVM_Sleep)
JAVA_SLEEP(JVM_SleepNanos)

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    if (!pinned()) return syscall(SYS_getrandom, buffer, length, flags);
    for (size_t i = 0; i < length; i++) ((unsigned char *)buffer)[i] = (unsigned char)draw(&stream);
    return (ssize_t)length;
}

/* std::random_device, which asks the processor. */
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
    unsigned value = 0;
    (void)device;
    while (getrandom(&value, sizeof value, 0) < 0) continue;
    return value;
}

/* A new value is a reseed from the clock, and is dropped. The same value again replays the stream,
 * as it would outside. */
#define SEEDER(name, type) \
    void name(type value) { \
        REAL(name); \
        static int seeded; \
        static type last; \
        if (!pinned() || !reseeding) real(value); \
        else if (!seeded || value == last) real((type)seed); \
        seeded = 1; \
        last = value; \
    }
SEEDER(srand, unsigned)
SEEDER(srandom, unsigned)
SEEDER(srand48, long)
