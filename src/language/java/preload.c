/* Java's part of the shim. It is compiled after src/run/linux/shim/shim.c, as one unit with it. */

/* Skips `Thread.sleep` in a JVM. To the kernel it looks like any other timed wait, and the JVM's own threads
 * are never idle, so gradeline cannot do this from outside. The sleep is skipped if the sleeper is the only
 * thread that the program has at that moment. */

/* Places in the JNI's table of functions, which never change. */
enum {
    GET_VERSION = 4, PUSH_LOCAL_FRAME = 19, POP_LOCAL_FRAME = 20, DELETE_LOCAL_REF = 23, GET_METHOD_ID = 33,
    CALL_OBJECT_METHOD_A = 36, GET_STRING_UTF_CHARS = 169, RELEASE_STRING_UTF_CHARS = 170,
    GET_ARRAY_LENGTH = 171, GET_OBJECT_ARRAY_ELEMENT = 173, EXCEPTION_CHECK = 228,
};
#define JNI_VERSION_21 0x150000

static long jni(long vm, int function, long first, long second, long third) {
    return (*(any_function ***)vm)[function](vm, first, second, third, 0, 0);
}

static int has_thrown(long vm) { return (char)jni(vm, EXCEPTION_CHECK, 0, 0, 0); }

/* A thread that is not named here is taken to be the program's, which only makes a sleep real. */
static int is_the_jvms_own(const char *thread) {
    static const char names[][20] = {"Reference Handler", "Finalizer",     "Signal Dispatcher", "Common-Cleaner",
                                     "Notification Thread", "DestroyJavaVM", "Attach Listener"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcmp(thread, names[i])) return 1;
    return 0;
}

static int is_only_thread(long vm, long thread_class) {
    static any_function *list_threads;
    if ((int)jni(vm, PUSH_LOCAL_FRAME, 8, 0, 0)) return 0;
    long get_name = jni(vm, GET_METHOD_ID, thread_class, (long)"getName", (long)"()Ljava/lang/String;");
    long threads = get_name ? call_real(&list_threads, "JVM_GetAllThreads", (long[6]){vm, thread_class}) : 0;
    int count = threads && list_threads ? (int)jni(vm, GET_ARRAY_LENGTH, threads, 0, 0) : 0, others = 0;
    for (int i = 0; i < count && others < 2; i++) {
        long thread = jni(vm, GET_OBJECT_ARRAY_ELEMENT, threads, i, 0);
        long name = jni(vm, CALL_OBJECT_METHOD_A, thread, get_name, 0);
        long text = has_thrown(vm) || !name ? 0 : jni(vm, GET_STRING_UTF_CHARS, name, 0, 0);
        others += text ? !is_the_jvms_own((const char *)text) : 2;
        if (text) jni(vm, RELEASE_STRING_UTF_CHARS, name, text, 0);
        jni(vm, DELETE_LOCAL_REF, name, 0, 0), jni(vm, DELETE_LOCAL_REF, thread, 0, 0);
    }
    jni(vm, POP_LOCAL_FRAME, 0, 0, 0);
    return others == 1;
}

/* How far a JVM's pinned clock has moved on, by being read and by real waits. */
static int64_t jvm_steps;

/* Moves it on to where it should be when a wait of `length` is over. Several threads may wait at once. */
static void catch_up(int64_t steps_before, int64_t length) {
    if (jvm_steps < steps_before + length) jvm_steps = steps_before + length;
}

static void sleep_in_jvm(any_function **real, const char *name, long vm, long thread_class, long length) {
    int64_t unit = (int)jni(vm, GET_VERSION, 0, 0, 0) >= JNI_VERSION_21 ? 1 : SECOND / 1000;
    if (length > 0 && length <= 86400 * SECOND / unit && is_only_thread(vm, thread_class)) {
        /* A sleep of no length still throws if the thread has been interrupted. */
        call_real(real, name, (long[6]){vm, thread_class, 0});
        if (has_thrown(vm) || skip(length * unit)) return;
    }
    int64_t steps_before = jvm_steps;
    if (!has_thrown(vm)) call_real(real, name, (long[6]){vm, thread_class, length});
    if (!has_thrown(vm)) catch_up(steps_before, length * unit);
}

#define JVM_SLEEP(name) \
    void name(long vm, long thread_class, long length) { \
        static any_function *real; \
        sleep_in_jvm(&real, #name, vm, thread_class, length); \
    }
JVM_SLEEP(JVM_Sleep) JVM_SLEEP(JVM_SleepNanos)

/* Pins chance. The JDK seeds each of its generators from these two clocks, so it is given the case's seed in
 * their place. A program may take a seed from them too, so it is given a time that repeats from run to run.
 * The rest of the JDK times its waits by `nanoTime`, and gets the real one. */

enum { GET_JAVA_VM = 219, GET_ENV = 6, JVMTI_VERSION_1 = 0x30010000 };
/* Places in the JVMTI's table, which its specification counts from 1. */
enum {
    GET_FRAME_LOCATION = 19 - 1, DEALLOCATE = 47 - 1, GET_CLASS_SIGNATURE = 48 - 1, GET_CLASS_LOADER = 57 - 1,
    GET_METHOD_DECLARING_CLASS = 65 - 1,
};

enum clock_reader { A_GENERATOR, A_TIMER, THE_JDK, THE_PROGRAM };

/* While the JVM starts there is no asking, and the only reader is the salt that orders `Set.of` and `Map.of`. */
static enum clock_reader clock_reader(long vm) {
    static long tools;
    long machine, method, place, class, loader = 0;
    char *name;
    if (!tools && !(int)jni(vm, GET_JAVA_VM, (long)&machine, 0, 0))
        jni(machine, GET_ENV, (long)&tools, JVMTI_VERSION_1, 0);
    if (!tools || (int)(*(any_function ***)tools)[GET_FRAME_LOCATION](tools, 0, 1, (long)&method, (long)&place, 0))
        return A_GENERATOR;
    if ((int)jni(tools, GET_METHOD_DECLARING_CLASS, method, (long)&class, 0)) return THE_JDK;
    if (!(int)jni(tools, GET_CLASS_LOADER, class, (long)&loader, 0) && loader) return THE_PROGRAM;
    if ((int)jni(tools, GET_CLASS_SIGNATURE, class, (long)&name, 0)) return THE_JDK;
    enum clock_reader reader = strstr(name, "Random") ? A_GENERATOR : strstr(name, "Timer") ? A_TIMER : THE_JDK;
    jni(tools, DEALLOCATE, (long)name, 0, 0);
    return reader;
}

/* Java's generator begins alike for seeds that are close. */
static int64_t scattered_seed(void) { return (int64_t)draw(&(uint64_t){seed}); }

/* The pinned time of day, without the steps that the JVM's own threads cause at their own pace. */
static int64_t repeatable_time(void) {
    static uint64_t readings;
    jvm_steps += (int64_t)((draw(&readings) ^ (uint64_t)scattered_seed()) % (2 * MEAN_STEP));
    return pinned_time(!keys) - stepped + jvm_steps;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return nanoseconds(&now);
}

/* A `Timer` waits until the time of day has come, so for it the pinned clock keeps up with the real one. */
static void follow_real_clock(void) {
    static int64_t last_reading, steps_then;
    int64_t now = read_clock(CLOCK_MONOTONIC) - skipped();
    if (last_reading) catch_up(steps_then, now - last_reading);
    last_reading = now, steps_then = jvm_steps;
}

int64_t JVM_NanoTime(long vm) {
    enum clock_reader reader = pinned() ? clock_reader(vm) : THE_JDK;
    if (reader == A_GENERATOR) return scattered_seed();
    return reader == THE_PROGRAM && reseeding ? repeatable_time() : read_clock(CLOCK_MONOTONIC);
}

int64_t JVM_CurrentTimeMillis(long vm) {
    enum clock_reader reader = pinned() ? clock_reader(vm) : THE_JDK;
    if (reader == A_GENERATOR) return (int64_t)seed;
    if (reader == A_TIMER) follow_real_clock();
    return (pinned() ? repeatable_time() : read_clock(CLOCK_REALTIME)) / (SECOND / 1000);
}
