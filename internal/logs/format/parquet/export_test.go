package parquet

const (
	MaxBatches = maxBatches
	BatchCells = batchCells
)
