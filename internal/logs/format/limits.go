package format

// The largest rows that any format takes.
const (
	MaxRowBytes  = 1 << 20
	MaxColumns   = 10_000
	maxUnitBytes = 256
)
