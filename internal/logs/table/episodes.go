package table

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// EpisodeOf hashes a label. One that ends in a number, such as run-12, gets that number added to the
// hash of the rest, so that labels which count up give neighbours.
func EpisodeOf(label string) uint64 {
	const longest = 15
	start, number, unit := len(label), uint64(0), uint64(1)
	for ; start > 0 && len(label)-start < longest && label[start-1]-'0' <= 9; unit *= 10 {
		start--
		number += unit * uint64(label[start]-'0')
	}
	// Adding the unit keeps 7 apart from 07.
	return xxhash.Sum64String(label[:start]) + number + unit
}

// An episodeSet takes next to no memory for episodes that are numbered in order, as most are.
type episodeSet struct {
	// ranges has the first and last of each run of numbers that were the greatest when they came.
	ranges [][2]uint64
	others map[uint64]struct{}
}

func (s *episodeSet) has(episode uint64) bool {
	if len(s.ranges) == 0 || episode > s.ranges[len(s.ranges)-1][1] {
		return false
	}
	at, _ := slices.BinarySearchFunc(s.ranges, episode, func(r [2]uint64, episode uint64) int { return cmp.Compare(r[1], episode) })
	_, other := s.others[episode]
	return other || s.ranges[at][0] <= episode
}

func (s *episodeSet) add(episode uint64) {
	switch last := len(s.ranges) - 1; {
	case last >= 0 && episode <= s.ranges[last][1]:
		if s.others == nil {
			s.others = map[uint64]struct{}{}
		}
		s.others[episode] = struct{}{}
	case last >= 0 && episode == s.ranges[last][1]+1:
		s.ranges[last][1]++
	default:
		s.ranges = append(s.ranges, [2]uint64{episode, episode})
	}
}

// EpisodeKey tells an episode from those of every unit.
func EpisodeKey(unit string, episode uint64) uint64 {
	return bits.RotateLeft64(xxhash.Sum64String(unit), 31) ^ episode
}

// A KeySet is sorted lists, each less than half as long as the one before. Nothing changes
// one, so the sets of a growing log share their memory.
type KeySet [][]uint64

// Has reports whether the set has a key.
func (s KeySet) Has(key uint64) bool {
	return slices.ContainsFunc(s, func(keys []uint64) bool {
		_, found := slices.BinarySearch(keys, key)
		return found
	})
}

// With adds sorted keys.
func (s KeySet) With(keys []uint64) KeySet {
	for len(s) > 0 && 2*len(keys) >= len(s[len(s)-1]) {
		s, keys = s[:len(s)-1], slices.Concat(s[len(s)-1], keys)
		slices.Sort(keys)
	}
	return append(slices.Clip(s), keys)
}

// Len counts the keys.
func (s KeySet) Len() (keys int) {
	for _, list := range s {
		keys += len(list)
	}
	return keys
}

func (s *episodeSet) Bytes() int { return 16*cap(s.ranges) + 40*len(s.others) }
