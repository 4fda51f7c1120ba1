package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// room is more memory than a small evaluation ever takes. While less than half of it is live, a collection waits until it is full.
	room = 56 << 20
	// slack is how far a larger heap may outgrow its live size, in percent. It is mostly numbers, which
	// cost the collector next to nothing.
	slack = 35
)

// paceCollector spares a short run all collections, and keeps a long one's heap tight, unless the user has set a pace.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		pace([]metrics.Sample{{Name: "/gc/heap/live:bytes"}})
	}
}

// pace sets when the next collection begins, and is called again after it.
func pace(live []metrics.Sample) {
	if metrics.Read(live); live[0].Value.Uint64() < room/2 {
		debug.SetMemoryLimit(room)
		debug.SetGCPercent(-1)
	} else {
		debug.SetGCPercent(slack)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new(*int), pace, live)
}
