package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is more memory than a small evaluation ever takes.
	firstCollection = 56 << 20
	// slack is how far the heap may then outgrow its live size, in percent. It is mostly numbers, which
	// cost the collector next to nothing.
	slack = 35
)

// paceCollector spares a short run all collections, and keeps a long one's heap tight, unless the user has set a pace.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, slack)
}
