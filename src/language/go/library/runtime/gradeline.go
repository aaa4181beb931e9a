// Added to Go's runtime, so that a wait for nothing but a timer is skipped. library.rs lists the calls to it.
//
// The scheduler's counters have changed type between versions of Go but not size, so they are read as plain words.

package runtime

import "unsafe"

var (
	nothingSkipped int64
	skippedTime    = &nothingSkipped
	skipTime       func(length int64) bool
)

// SkipSleepsWith sets where the skipped time is kept, and the function that adds to it.
func SkipSleepsWith(skipped *int64, skip func(length int64) bool) {
	skippedTime, skipTime = skipped, skip
}

// delayAfterSkipping is called by the one thread that waits for the next timer. It gives the time to wait in earnest.
func delayAfterSkipping(delay int64) int64 {
	const lookAgainAfter = 1e6
	if delay <= 0 || skipTime == nil || word(unsafe.Pointer(&netpollWaiters)) > 0 {
		return delay
	}
	due := nanotime() + delay
	if sig.inuse {
		// A signal that the program has sent itself may be on its way.
		usleep(lookAgainAfter / 1000)
	}
	// The other threads are usually about to stop.
	for tries := 0; !isOnlyThreadAtWork(); tries++ {
		if tries == 20 {
			if delay > lookAgainAfter {
				return lookAgainAfter
			}
			return delay
		}
		osyield()
	}
	hasEarlierTimer := word(unsafe.Pointer(&netpollWakeSig)) != 0
	left := due - nanotime()
	if left <= 0 {
		return 0
	}
	if hasEarlierTimer || !skipTime(left) {
		return left
	}
	wakeMonitor()
	return 0
}

// A goroutine in a system call, such as a read of the terminal, has a thread that is not idle.
func isOnlyThreadAtWork() bool {
	lock(&sched.lock)
	threads := mcount() - sched.nmidle - sched.nmidlelocked - sched.nmsys
	nothingToRun := word(unsafe.Pointer(&sched.npidle)) == gomaxprocs
	unlock(&sched.lock)
	if iscgo {
		threads-- // One is kept for calls from C.
	}
	if word(unsafe.Pointer(&sig.state)) == sigReceiving {
		threads--
	}
	return nothingToRun && threads <= 1
}

// The thread that preempts goroutines has gone to sleep until the timer's real time.
func wakeMonitor() {
	lock(&sched.lock)
	if asleep := (*bool)(unsafe.Pointer(&sched.sysmonwait)); *asleep {
		*asleep = false
		notewakeup(&sched.sysmonnote)
	}
	unlock(&sched.lock)
}

func word(address unsafe.Pointer) int32 {
	return *(*int32)(address)
}
