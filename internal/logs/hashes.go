package logs

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// episodeKey tells an episode from those of every unit.
func episodeKey(unit string, episode uint64) uint64 {
	return bits.RotateLeft64(xxhash.Sum64String(unit), 31) ^ episode
}

// A keySet is sorted lists, each less than half as long as the one before. Nothing changes
// one, so the sets of a growing log share their memory.
type keySet [][]uint64

func (s keySet) has(key uint64) bool {
	return slices.ContainsFunc(s, func(keys []uint64) bool {
		_, found := slices.BinarySearch(keys, key)
		return found
	})
}

// with adds sorted keys.
func (s keySet) with(keys []uint64) keySet {
	for len(s) > 0 && 2*len(keys) >= len(s[len(s)-1]) {
		s, keys = s[:len(s)-1], slices.Concat(s[len(s)-1], keys)
		slices.Sort(keys)
	}
	return append(slices.Clip(s), keys)
}

func (s keySet) len() (keys int) {
	for _, list := range s {
		keys += len(list)
	}
	return keys
}
