/* Makes the system's randomness repeat, where a case has `chance`. See docs/protocols.md. */

static enum { UNREAD, FREE, PINNED } mode;
static int keys, reseeding;
static uint64_t seed, stream, ticks;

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
