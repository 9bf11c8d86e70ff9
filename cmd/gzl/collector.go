package main

import (
	"runtime"
	"runtime/debug"
)

// deferFirstCollection lets the heap grow four times as far as usual, to 16 MB,
// before it is first collected. Up to there it is mostly parse tables, which are
// never garbage, and collecting would add a seventh to the time for a large file.
func deferFirstCollection() {
	usual := debug.SetGCPercent(-1)
	debug.SetGCPercent(4 * usual)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
