package store

import (
	"runtime"
	"sync"
)

// maxTries takes some tens of microseconds, which is what waking a sleeping thread costs.
const maxTries = 20_000

// Lock takes the lock under which entries are filled in. Filling one takes a few microseconds, far
// longer than package sync spins for and far less than sleeping costs, so it waits without sleeping at first.
func Lock(mu *sync.Mutex) {
	if mu.TryLock() {
		return
	}
	if runtime.GOMAXPROCS(0) > 1 {
		for range maxTries {
			if mu.TryLock() {
				return
			}
		}
	}
	mu.Lock()
}
