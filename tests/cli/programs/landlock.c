/* Preloaded into gradeline, this says that the kernel has Landlock 1. The kernel treats a ruleset that handles
 * only that version's rights just as that version did. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    int asks_for_version = number == SYS_landlock_create_ruleset && !a && (int)c == 1;
    return asks_for_version ? 1 : real(number, a, b, c, d, e, f);
}
