package extsort

const (
	// maxSortedTextBytes bounds the memory of the distinct texts in a log that is sorted.
	maxSortedTextBytes = 128 << 20
	// maxSpillBytes bounds its temporary file.
	maxSpillBytes = 16 << 30
	// batchRows bounds the batches that a scan gives.
	batchRows = 4096
	// mergeBytes is the buffer of each part while they are merged.
	mergeBytes = 64 << 10
)
