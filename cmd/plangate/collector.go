package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection is more memory than a small evaluation ever takes.
	firstCollection = 56 << 20
	// smallHeap is about the heap's size by then. Collecting below that would save no memory.
	smallHeap = 40 << 20
	// The heap may outgrow its live size by so much, in percent. It is mostly numbers, which
	// cost the collector next to nothing.
	leastSlack, mostSlack = 35, 200
)

// paceCollector spares a short run all collections, and keeps a long one's heap tight, unless the user has set a pace.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new(*int), pace, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}

// pace runs after each collection, and sets when the next begins.
func pace(live []metrics.Sample) {
	metrics.Read(live)
	slack := int(100*smallHeap/max(1, live[0].Value.Uint64())) - 100
	debug.SetGCPercent(min(max(slack, leastSlack), mostSlack))
	debug.SetMemoryLimit(math.MaxInt64)
	runtime.AddCleanup(new(*int), pace, live)
}
