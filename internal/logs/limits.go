package logs

import "runtime"

// MaxObjects is the most objects that make one log.
const MaxObjects = 100_000

// The largest log that this package takes.
const (
	maxRowBytes   = 1 << 20
	maxColumns    = 10_000
	maxTitleLines = 100
	maxUnitBytes  = 256
	maxUnits      = 100_000
	maxEpisodes   = 5_000_000
	// maxSortedTextBytes bounds the memory of the distinct texts in a log that is sorted.
	maxSortedTextBytes = 128 << 20
)

// tuning holds the sizes that trade memory for speed. No result depends on them.
type tuning struct {
	chunkBytes, workers, sortBytes int
}

func usualTuning() tuning {
	return tuning{chunkBytes: 256 << 10, workers: min(runtime.GOMAXPROCS(0), 16), sortBytes: 16 << 20}
}
