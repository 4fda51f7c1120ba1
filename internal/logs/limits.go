package logs

// The largest log that this package takes.
const (
	maxRowBytes   = 1 << 20
	maxColumns    = 10_000
	maxTitleLines = 100
	maxUnitBytes  = 256
	maxUnits      = 100_000
	maxEpisodes   = 5_000_000
)

// tuning holds the sizes that trade memory for speed. No result depends on them.
type tuning struct {
	chunkBytes, workers, sortBytes int
}
