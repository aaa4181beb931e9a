/* Node's part of the shim, which hooks.cjs also loads as an addon.
 *
 * Node waits for timers, files and the keyboard in one `epoll` call, and `readline` watches the keyboard even
 * while no question is open. From outside, a sleep therefore looks like a wait for input. Here the event loop
 * can be asked which it is: the terminal is hidden from the call until the program wants a line, and a wait
 * for nothing but a timer is skipped. */

#include <poll.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <termios.h>

/* Calls a function of Node's or libuv's. Both keep these the same from one version to the next. */
#define NODE(name, ...) \
    ({ \
        static any_function *real; \
        if (!real) real = (any_function *)dlsym(RTLD_DEFAULT, #name); \
        call_real(&real, #name, (long[6]){__VA_ARGS__}); \
    })

enum { UV_TIMER = 13, UV_TTY = 14 };
/* How `uv_loop_t` begins. */
struct uv_loop { void *data; unsigned active_handles; void *handles[2]; unsigned active_requests; };

/* A loop that never blocks may be looking for input all the same. */
#define MOST_HIDDEN_POLLS 10000

static struct {
    long environment, holds_input;
    struct uv_loop *loop;
    int epoll, terminal, polls;
} node = {.epoll = -1, .terminal = -1};

static int has_children(void) {
    int saved = errno, any = !syscall(SYS_waitid, P_ALL, 0, NULL, WEXITED | WNOHANG | WNOWAIT, NULL);
    errno = saved;
    return any;
}

static int is_awaited(long handle) { return (int)NODE(uv_is_active, handle) && (int)NODE(uv_has_ref, handle); }

static void note_busy_handle(long handle, int *busy) {
    int type = (int)NODE(uv_handle_get_type, handle);
    *busy |= type != UV_TIMER && type != UV_TTY && is_awaited(handle);
}

/* A child, a worker or a socket could do something before the next timer. */
static int awaits_others(void) {
    int busy = 0;
    NODE(uv_walk, (long)node.loop, (long)note_busy_handle, (long)&busy);
    return busy || has_children();
}

static void note_own_timer(long handle, long *soonest) {
    if ((int)NODE(uv_handle_get_type, handle) != UV_TIMER || !is_awaited(handle)) return;
    long due_in = NODE(uv_timer_get_due_in, handle);
    if (*soonest < 0 || due_in < *soonest) *soonest = due_in;
}

/* V8 has timers too, for its collector, and a `tick` that ended one of those would be lost to the game. */
static int until_own_timer(int timeout) {
    long soonest = -1;
    NODE(uv_walk, (long)node.loop, (long)note_own_timer, (long)&soonest);
    return soonest > timeout && soonest <= INT_MAX ? (int)soonest : timeout;
}

static int holds_input(int timeout, int others) {
    long vm = node.environment, scope, function, args[2], answer = 0;
    char holds = 0;
    NODE(napi_open_handle_scope, vm, (long)&scope);
    NODE(napi_get_reference_value, vm, node.holds_input, (long)&function);
    NODE(napi_create_int32, vm, timeout, (long)&args[0]);
    NODE(napi_get_boolean, vm, others, (long)&args[1]);
    if (!(int)NODE(napi_call_function, vm, function, function, 2, (long)args, (long)&answer))
        NODE(napi_get_value_bool, vm, answer, (long)&holds);
    NODE(napi_close_handle_scope, vm, scope);
    return holds;
}

/* False if the loop is not watching the terminal at all. */
static int show_terminal(int shown) {
    struct epoll_event event = {.events = shown ? EPOLLIN : 0, .data.fd = node.terminal};
    int saved = errno, watched = node.terminal >= 0 && !epoll_ctl(node.epoll, EPOLL_CTL_MOD, node.terminal, &event);
    errno = saved;
    return watched;
}

static int skip_timer(int milliseconds) {
    /* The kernel wakes a little late, and Node's timers would otherwise fire up to a millisecond early. */
    int64_t length = milliseconds * (SECOND / 1000), late = length / 10 < SECOND / 1000 ? length / 10 : SECOND / 1000;
    if (!skip(length + late)) return 0;
    /* A pinned clock has missed the real time since the timer was set. That varies, so it gets a round sum. */
    int64_t unit = 1;
    while (length > 100 * unit) unit *= 10;
    stepped += (unit - length % unit) % unit - late;
    return 1;
}

static int lines_are_typed;

static long wait_for_events(any_function **real, const char *name, long *args) {
    if ((int)args[0] != node.epoll) return call_real(real, name, args);
    int timeout = (int)args[3], hidden = show_terminal(0);
    int is_at_work = !timeout || node.loop->active_requests, others = !is_at_work && awaits_others();
    node.polls = timeout ? 0 : node.polls + 1;
    if (hidden && (is_at_work ? node.polls > MOST_HIDDEN_POLLS : !lines_are_typed || !holds_input(timeout, others))) {
        show_terminal(1);
        /* Without its timeout, this is plainly a wait for a line. A game's timeout is what `tick` ends. */
        if (timeout > 0) args[3] = lines_are_typed ? -1 : until_own_timer(timeout);
        return call_real(real, name, args);
    }
    int may_skip = !is_at_work && !others && timeout > 0;
    int has_mask = !strcmp(name, "epoll_pwait") && args[4];
    /* Half of Node's calls are such glances, and gradeline would read /proc at each to find that it may go on. */
    long events = hidden && !has_mask && (may_skip || !timeout)
                      ? syscall(SYS_epoll_pwait, args[0], args[1], args[2], 0, NULL, REQUEST_ID)
                      : call_real(real, name, (long[6]){args[0], args[1], args[2], may_skip ? 0 : timeout, args[4]});
    if (may_skip && !(int)events && !skip_timer(timeout)) events = call_real(real, name, args);
    if (hidden) show_terminal(1);
    return events;
}

#define EVENT_WAIT(name) \
    WRAPPER(name) { \
        static any_function *real; \
        return wait_for_events(&real, #name, ARGUMENTS); \
    }
EVENT_WAIT(epoll_wait) EVENT_WAIT(epoll_pwait)

/* watchTerminal(descriptor, holdsInput) */
static long watch_terminal(long vm, long call) {
    long args[2], count = 2;
    NODE(napi_get_cb_info, vm, call, (long)&count, (long)args);
    NODE(napi_get_value_int32, vm, args[0], (long)&node.terminal);
    NODE(napi_create_reference, vm, args[1], 1, (long)&node.holds_input);
    return 0;
}

/* awaitInput(descriptor). gradeline sees a `poll` at once, and a read of a reopened terminal only by looking. */
static long await_input(long vm, long call) {
    long argument, count = 1;
    struct pollfd terminal = {.events = POLLIN};
    NODE(napi_get_cb_info, vm, call, (long)&count, (long)&argument);
    NODE(napi_get_value_int32, vm, argument, (long)&terminal.fd);
    if (!(fcntl(terminal.fd, F_GETFL) & O_NONBLOCK)) poll(&terminal, 1, -1);
    return 0;
}

/* skip(microseconds), which is true if it was done. */
static long skip_wait(long vm, long call) {
    long argument, count = 1, length = 0, done;
    NODE(napi_get_cb_info, vm, call, (long)&count, (long)&argument);
    NODE(napi_get_value_int64, vm, argument, (long)&length);
    NODE(napi_get_boolean, vm, !node.loop->active_requests && !has_children() && skip(length * 1000), (long)&done);
    return done;
}

static int pinned_bytes(unsigned char *bytes, int count) { return getrandom(bytes, (size_t)count, 0) == count; }
static int is_seeded(void) { return 1; }

/* `crypto` draws from OpenSSL, which stirs the process's id and the time into what the system gives it. */
static void pin_openssl(void) {
    static void *method[6];
    method[1] = method[4] = (void *)pinned_bytes, method[5] = (void *)is_seeded;
    NODE(RAND_set_rand_method, (long)method);
}

/* The heap has its size by now. While that flag is set, V8 will not use Node's ready-compiled library. */
static void set_v8_flags(void) {
    char flags[64] = "--max-old-space-size=0";
    /* To V8, zero means no seed. */
    if (pinned()) sprintf(flags + strlen(flags), " --random-seed=%d", (int)(seed % INT_MAX) + 1);
    NODE(_ZN2v82V818SetFlagsFromStringEPKc, (long)flags);
}

static void export_function(long vm, long exports, const char *name, long (*function)(long, long)) {
    long value;
    NODE(napi_create_function, vm, (long)name, (long)strlen(name), (long)function, 0, (long)&value);
    NODE(napi_set_named_property, vm, exports, (long)name, value);
}

/* Exports nothing in a worker, or on a person's terminal. Ours has no echo, and passes lines through as they are. */
long napi_register_module_v1(long vm, long exports) {
    struct termios modes;
    long lines;
    if (syscall(SYS_gettid) != getpid()) return exports;
    set_v8_flags();
    if (pinned()) pin_openssl();
    int is_terminal = !tcgetattr(0, &modes);
    if (is_terminal && modes.c_lflag & ECHO) return exports;
    lines_are_typed = is_terminal && !(modes.c_oflag & OPOST);
    node.environment = vm;
    NODE(napi_get_uv_event_loop, vm, (long)&node.loop);
    node.epoll = (int)NODE(uv_backend_fd, (long)node.loop);
    NODE(napi_get_boolean, vm, lines_are_typed, (long)&lines);
    NODE(napi_set_named_property, vm, exports, (long)"linesAreTyped", lines);
    export_function(vm, exports, "watchTerminal", watch_terminal);
    export_function(vm, exports, "awaitInput", await_input);
    export_function(vm, exports, "skip", skip_wait);
    return exports;
}
