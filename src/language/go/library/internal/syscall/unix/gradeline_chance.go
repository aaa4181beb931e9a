package unix

import (
	"sync"
	"sync/atomic"
	"syscall"
)

var (
	pin, IsPinned = syscall.Getenv("GRADELINE_PIN")
	keysAreTyped  = pin == "keys" || pin == "keys,seeds"
	replacesSeeds = pin == "lines,seeds" || pin == "keys,seeds"
	seed          = readSeed()
	stream        = seed
)

func readSeed() (number uint64) {
	digits, _ := syscall.Getenv("GRADELINE_SEED")
	for _, digit := range digits {
		number = number*10 + uint64(digit-'0')
	}
	return number
}

// SplitMix64.
func draw(state *uint64) uint64 {
	bits := atomic.AddUint64(state, 0x9e3779b97f4a7c15)
	bits = (bits ^ bits>>30) * 0xbf58476d1ce4e5b9
	bits = (bits ^ bits>>27) * 0x94d049bb133111eb
	return bits ^ bits>>31
}

// PinnedOr gives the next bits of the pinned stream, or else those that the runtime drew.
func PinnedOr(bits uint64) uint64 {
	if IsPinned {
		return draw(&stream)
	}
	return bits
}

// Reader reads the pinned stream.
type Reader struct{}

func (Reader) Read(bytes []byte) (int, error) {
	for i := range bytes {
		bytes[i] = byte(draw(&stream))
	}
	return len(bytes), nil
}

var lastSeed struct {
	sync.Mutex
	value *int64
}

// Reseeds says whether rand.Seed should go ahead, and may change its value. A new value is a reseed from the
// clock, and is dropped. The same value again replays the stream, as it would outside.
func Reseeds(value *int64) bool {
	if !replacesSeeds {
		return true
	}
	lastSeed.Lock()
	defer lastSeed.Unlock()
	given := *value
	restarts := lastSeed.value == nil || *lastSeed.value == given
	lastSeed.value, *value = &given, int64(seed)
	return restarts
}
