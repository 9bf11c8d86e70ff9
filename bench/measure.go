package main

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	kilobyte = 1000
	megabyte = 1000 * kilobyte
)

// A trial does some work once, and says how long it took.
type trial func() time.Duration

// race runs the trials in turn, round after round, and returns the median of each.
func race(trials ...trial) []time.Duration {
	samples := make([][]time.Duration, len(trials))
	for range *rounds {
		for i, try := range trials {
			runtime.GC() // so that no side pays for another's garbage
			samples[i] = append(samples[i], try())
		}
	}
	medians := make([]time.Duration, len(trials))
	for i := range medians {
		medians[i] = median(samples[i])
	}
	return medians
}

func median(samples []time.Duration) time.Duration { return percentile(samples, 50) }

func percentile(samples []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)*p/100]
}

// repeats is how often a trial goes over an input, so that a small one can be timed.
func repeats(size int) int { return max(1, 200*kilobyte/size) }

// onCPU gives the mean CPU time of some runs of work, the garbage collector's included.
func onCPU(count int, work func()) trial {
	return func() time.Duration {
		start := cpuClock()
		for range count {
			work()
		}
		return (cpuClock() - start) / time.Duration(count)
	}
}

func cpuClock() time.Duration {
	var now unix.Timespec
	check(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}

func elapsed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// retained returns how many bytes of the heap the result of build keeps alive.
func retained(build func() any) int {
	build() // fills the grammar's tables, which all results share
	before := liveHeap()
	result := build()
	defer runtime.KeepAlive(result)
	return liveHeap() - before
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
