package logs

import (
	"runtime"

	"github.com/plangate/plangate/internal/logs/table"
)

// Tuning holds the sizes that trade memory for speed. No result depends on them.
type Tuning struct {
	// ChunkBytes is how much text is parsed at a time, by each of so many workers.
	ChunkBytes, Workers int
	// SortBytes is how much is sorted in memory at a time.
	SortBytes int
	// KeepBytes is how much of remote objects is kept between scans.
	KeepBytes int64
}

// DefaultTuning suits this machine, and stays within Memory.
func DefaultTuning() Tuning {
	return Tuning{ChunkBytes: 64 << 10, Workers: min(runtime.GOMAXPROCS(0), 16), SortBytes: 16 << 20, KeepBytes: 32 << 20}
}

// Memory is the most bytes that the reading of one log holds. An unusual log, such as one with large Parquet
// pages or with millions of episodes to sort, takes the rest from the reserve that memory.WithReserve
// put in the context. A process that admits work by Memory must set such a reserve aside, and pass it to each run.
const Memory = 12<<20 + table.Allowance
