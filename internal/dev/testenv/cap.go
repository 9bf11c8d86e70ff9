package testenv

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// capTime tells a hang from a slow machine: the longest capped test takes a few seconds.
const capTime = 5 * time.Minute

// Cap ends the process if the test hangs, or if heap and stacks grow by more than
// some MiB while it runs. Memory is that of the whole process, so the test must not be parallel.
func Cap(t testing.TB, mebibytes int64) {
	runtime.GC()
	name, base, deadline := t.Name(), memory(), time.After(capTime)
	done := make(chan struct{})
	t.Cleanup(func() { done <- struct{}{} })
	go func() {
		for tick, ended := time.Tick(5*time.Millisecond), false; !ended; {
			select {
			case <-tick:
			case <-done:
				ended = true
			case <-deadline:
				panic(fmt.Sprintf("%s passed its cap of %v", name, capTime))
			}
			if used := (memory() - base) >> 20; used > mebibytes {
				panic(fmt.Sprintf("%s passed its cap of %d MiB, with %d", name, mebibytes, used))
			}
		}
	}()
}

func memory() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
