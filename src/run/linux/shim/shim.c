/* The shim: a library preloaded into every program under test, for what cannot be done from outside a
 * process. shim.rs is gradeline's side of it. It is one translation unit, so that its parts share state
 * without exporting it. A language may add a part, as `preload.c` in its folder. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* Declares `real`, the definition of a function that this library hides. */
#define REAL(name) \
    static __typeof__(name) *real; \
    if (!real) real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)

/* Most wrappers pass their arguments on unread. On x86-64 and AArch64, a function of up to six integers or
 * pointers can be defined and called as one of six `long`s. */
typedef long any_function(long, long, long, long, long, long);
#define WRAPPER(name) \
    long wrapper_##name(long, long, long, long, long, long) __asm__(#name); \
    long wrapper_##name(long a, long b, long c, long d, long e, long f)
#define ARGUMENTS ((long[]){a, b, c, d, e, f})

static long call_real(any_function **real, const char *name, const long *args) {
    if (!*real) *real = (any_function *)dlsym(RTLD_NEXT, name);
    if (!*real) return errno = ENOSYS, -1;
    return (*real)(args[0], args[1], args[2], args[3], args[4], args[5]);
}

/* A request is a `getpgid` of this impossible id, which the filter holds. True if it was granted. */
#define REQUEST_ID (-0x6772L)
enum request { SHARE_CLOCK, SKIP, NOTE_DENIED };
static int ask_gradeline(enum request request, long argument) {
    int saved = errno;
    long answer;
    while ((answer = syscall(SYS_getpgid, REQUEST_ID, (long)request, argument)) < 0 && errno == EINTR) continue;
    errno = saved;
    return answer == 0;
}

#include "chance.c"
#include "temporary.c"
#include "clock.c"
#include "calls.c"
#include "network.c"
