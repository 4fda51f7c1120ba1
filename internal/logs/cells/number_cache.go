package cells

import "strconv"

// A NumberCache remembers the values of short numbers. Rewards, propensities and set points are
// mostly a few of those, and looking one up costs less than parsing it again.
type NumberCache [256]struct {
	key   uint64
	value float64
}

// cachedBytes is the longest cell that is remembered. Longer ones seldom repeat.
const cachedBytes = 5

// Parse is ParseFinite.
func (m *NumberCache) Parse(cell string) (float64, bool) {
	if len(cell) > cachedBytes {
		value, err := strconv.ParseFloat(cell, 64) // Going through ParseFinite would cost every long cell a call.
		return value, err == nil && IsFinite(value)
	}
	key := uint64(1) // The leading 1 tells cells of different lengths apart, and all from an unused entry.
	for i := range len(cell) {
		key = key<<8 | uint64(cell[i])
	}
	const golden = 0x9E3779B97F4A7C15
	entry := &m[key*golden>>56]
	if entry.key != key {
		value, ok := ParseFinite(cell)
		if !ok {
			return value, false
		}
		entry.key, entry.value = key, value
	}
	return entry.value, true
}
