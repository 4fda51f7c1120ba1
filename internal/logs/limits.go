package logs

import (
	"fmt"
	"runtime"
)

// MaxObjects is the most objects that make one log.
const MaxObjects = 100_000

// The largest log that this package takes.
const (
	// maxLogBytes bounds all objects together, decompressed, and maxSpoolBytes one that needs random access.
	maxLogBytes   = 32 << 30
	maxSpoolBytes = 4 << 30
	// Past freeExpansionBytes, decompression may give maxExpansion bytes for one. Logs give 3 to 30, and bombs 1,000 or more.
	maxExpansion       = 200
	freeExpansionBytes = 16 << 20
	maxWindowBytes     = 64 << 20

	maxRowBytes   = 1 << 20
	maxColumns    = 10_000
	maxTitleLines = 100
	maxUnitBytes  = 256
	maxUnits      = 100_000
	maxEpisodes   = 5_000_000
	// maxSortedTextBytes bounds the memory of the distinct texts in a log that is sorted.
	maxSortedTextBytes = 128 << 20
	// maxSpillBytes bounds its temporary file.
	maxSpillBytes = 16 << 30
)

func tooLarge(source string) error {
	return &InputError{Source: source, Problem: fmt.Sprintf("passes the limit of %d GiB for a log, decompressed; name fewer or shorter files", maxLogBytes>>30)}
}

func tooLargeToHold(source string) error {
	return &InputError{Source: source, Problem: fmt.Sprintf("passes the limit of %d GiB for one file of its format; split it", maxSpoolBytes>>30)}
}

// tuning holds the sizes that trade memory for speed. No result depends on them.
type tuning struct {
	chunkBytes, workers, sortBytes int
	// keepBytes is how much of remote objects is kept between scans.
	keepBytes int64
}

func usualTuning() tuning {
	return tuning{chunkBytes: 64 << 10, workers: min(runtime.GOMAXPROCS(0), 16), sortBytes: 16 << 20, keepBytes: 32 << 20}
}
