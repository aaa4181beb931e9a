// Does for a Go program what the shim does for others, since Go does not use the C library. It follows
// src/run/linux/shim, and makes the same requests. library.rs lists the calls to it.
//
// An overlay cannot add a package to the standard library, so this joins one that is hidden from programs.

package unix

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

const (
	second      = 1_000_000_000
	pinnedStart = 1_700_000_000 * second
	meanStep    = 100_000
)

// The requests.
const (
	shareClock = iota
	skipSleep
)

// gradeline writes here once it has been told the address.
var shared = struct{ cookie, skipped, inputs, skippingSince int64 }{cookie: 0x6b636f6c63656461}

var (
	isSupervised = ask(shareClock, uintptr(unsafe.Pointer(&shared)))
	stepped      int64
	roundedUp    int64
	ticks        = ^seed
)

func init() {
	if isSupervised {
		runtime.SkipSleepsWith(&shared.skipped, skip)
	}
}

//go:norace
func ask(request, argument uintptr) bool {
	impossibleID := -0x6772
	for {
		answer, _, err := syscall.RawSyscall(syscall.SYS_GETPGID, uintptr(impossibleID), request, argument)
		if err != syscall.EINTR {
			return err == 0 && answer == 0
		}
	}
}

// The scheduler calls this while nothing else runs, so it must not allocate.
//
//go:norace
func skip(length int64) bool {
	const options = syscall.WEXITED | syscall.WNOHANG | syscall.WNOWAIT
	_, _, err := syscall.RawSyscall6(syscall.SYS_WAITID, 0, 0, 0, options, 0, 0)
	if hasChildren := err == 0; hasChildren || !ask(skipSleep, uintptr(length)) {
		return false
	}
	// A pinned clock has missed the real time since the timer was set. That varies, so it gets a round sum.
	unit := int64(1_000_000)
	for length > 100*unit {
		unit *= 10
	}
	roundedUp += (unit - length%unit) % unit
	return true
}

// Now turns a reading of the system's clocks into what the program should see.
func Now(seconds int64, nanoseconds int32, monotonic int64) (int64, int32, int64) {
	skipped := atomic.LoadInt64(&shared.skipped)
	now := seconds*second + int64(nanoseconds)
	if IsPinned {
		now = pinnedTime()
	}
	now += skipped
	return now / second, int32(now % second), monotonic + skipped
}

func pinnedTime() int64 {
	step := int64(draw(&ticks)%(2*meanStep)) + 1
	if !isSupervised {
		step += second // Nobody counts the inputs, so each reading stands for one.
	}
	now := pinnedStart + int64(seed%100_000_000)*second + roundedUp + atomic.AddInt64(&stepped, step)
	if !keysAreTyped {
		now += atomic.LoadInt64(&shared.inputs) * second
	}
	return now
}

// MoveFileTimes brings a file that was written since the last skip to the program's time.
func MoveFileTimes(file *syscall.Stat_t) {
	since, modified := atomic.LoadInt64(&shared.skippingSince), file.Mtim.Nano()
	if since != 0 && file.Mtim == file.Ctim && modified >= since {
		file.Mtim = syscall.NsecToTimespec(modified + atomic.LoadInt64(&shared.skipped))
		file.Ctim = file.Mtim
	}
}
