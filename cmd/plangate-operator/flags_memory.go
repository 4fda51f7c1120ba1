package main

import (
	"math"
	"runtime/debug"
)

const (
	// usualLimit is the chart's, and holds where GOMEMLIMIT is not set.
	usualLimit = 1 << 30
	// ownMemory is for the watched objects, the ConfigMaps that are kept, and the runtime.
	ownMemory = 96 << 20
)

// limitMemory takes GOMEMLIMIT for the limit of the whole process. It has the collector keep a tenth below
// that, for the program's code and the collector's own lag, and returns the bytes that are left for the
// cache and evaluations.
func limitMemory() int {
	limit := debug.SetMemoryLimit(-1)
	if limit == math.MaxInt64 {
		limit = usualLimit
	}
	heap := limit / 10 * 9
	debug.SetMemoryLimit(heap)
	return int(heap - ownMemory)
}
