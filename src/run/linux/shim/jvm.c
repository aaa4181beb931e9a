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

static void sleep_in_jvm(any_function **real, const char *name, long vm, long thread_class, long length) {
    int64_t unit = (int)jni(vm, GET_VERSION, 0, 0, 0) >= JNI_VERSION_21 ? 1 : SECOND / 1000;
    if (length > 0 && length <= 86400 * SECOND / unit && is_only_thread(vm, thread_class)) {
        /* A sleep of no length still throws if the thread has been interrupted. */
        call_real(real, name, (long[6]){vm, thread_class, 0});
        if (has_thrown(vm) || skip(length * unit)) return;
    }
    if (!has_thrown(vm)) call_real(real, name, (long[6]){vm, thread_class, length});
}

#define JVM_SLEEP(name) \
    void name(long vm, long thread_class, long length) { \
        static any_function *real; \
        sleep_in_jvm(&real, #name, vm, thread_class, length); \
    }
JVM_SLEEP(JVM_Sleep) JVM_SLEEP(JVM_SleepNanos)
