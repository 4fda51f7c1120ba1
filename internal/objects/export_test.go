package objects

const (
	PageBytes          = pageBytes
	InMemoryBytes      = inMemoryBytes
	FreeExpansionBytes = freeExpansionBytes
)

var (
	ErrChanged  = errChanged
	ErrCutShort = errCutShort
)
