package main

import (
	"runtime"
	"runtime/debug"
)

// smallHeap is the live size up to which the heap may grow four times as far as usual
// between collections. A small one is mostly parse tables, which are never garbage,
// and collecting it as usual would add a seventh to the time for a large file.
const smallHeap = 8 << 20

func collectLessWhileSmall() {
	usual := debug.SetGCPercent(-1)
	debug.SetGCPercent(4 * usual)
	restoreOnceLarge(usual)
}

// restoreOnceLarge looks at the heap after each collection.
func restoreOnceLarge(percent int) {
	runtime.AddCleanup(new(*int), func(percent int) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc < smallHeap {
			restoreOnceLarge(percent)
		} else {
			debug.SetGCPercent(percent)
		}
	}, percent)
}
