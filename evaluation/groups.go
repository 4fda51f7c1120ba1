package evaluation

import (
	"errors"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/internal/wire"
)

// Sums is a list of tables of numbers that add over rows. What a table holds is up
// to the estimator. A missing table is zero, as is all past the end of a short one.
type Sums [][]float64

// Table returns table i, extended with zeros if it is shorter than size.
func (s *Sums) Table(i, size int) []float64 {
	for len(*s) <= i {
		*s = append(*s, nil)
	}
	if short := size - len((*s)[i]); short > 0 {
		(*s)[i] = append((*s)[i], make([]float64, short)...)
	}
	return (*s)[i]
}

// At returns table i, which is empty if nothing was added to it.
func (s Sums) At(i int) []float64 {
	if i >= len(s) {
		return nil
	}
	return s[i]
}

// Add adds weight times other.
func (s *Sums) Add(weight float64, other Sums) {
	for i, table := range other {
		if len(table) > 0 {
			floats.AddScaled(s.Table(i, len(table))[:len(table)], weight, table)
		}
	}
}

// Reset empties every table and keeps its storage.
func (s Sums) Reset() {
	for i := range s {
		s[i] = s[i][:0]
	}
}

// Empty reports whether every table is.
func (s Sums) Empty() bool {
	return !slices.ContainsFunc(s, func(table []float64) bool { return len(table) > 0 })
}

// Bytes is about the memory that the tables take.
func (s Sums) Bytes() (bytes int) {
	for _, table := range s {
		bytes += 24 + 8*cap(table)
	}
	return bytes
}

// Total adds up groups.
func Total(groups []Sums) Sums {
	var total Sums
	for _, g := range groups {
		total.Add(1, g)
	}
	return total
}

// Merged adds up neighbours, evenly, into at most so many groups.
func Merged(groups []Sums, most int) []Sums {
	merged := make([]Sums, min(len(groups), most))
	for i, group := range groups {
		merged[i*len(merged)/len(groups)].Add(1, group)
	}
	return merged
}

// Groups keeps Sums for stretches of an ordered key, such as a unit's number or a
// tick. Whenever there would be more than Limit stretches, their length doubles and
// neighbours merge, so memory does not grow with the log and the result does not
// depend on the order of arrival.
type Groups struct {
	// Limit is the most stretches kept, at least 2.
	Limit int

	shift     uint
	stretches map[int64]Sums
}

// Together reports whether two keys fall in one stretch. Once true, it stays true.
func (g *Groups) Together(a, b int64) bool { return a>>g.shift == b>>g.shift }

// Left counts the keys from this one to the end of its stretch.
func (g *Groups) Left(key int64) int64 { return (key>>g.shift+1)<<g.shift - key }

// Add adds sums to the stretch of key.
func (g *Groups) Add(key int64, sums Sums) {
	if g.stretches == nil {
		g.stretches = map[int64]Sums{}
	}
	stretch := g.stretches[key>>g.shift]
	stretch.Add(1, sums)
	g.stretches[key>>g.shift] = stretch
	for len(g.stretches) > g.Limit {
		g.double()
	}
}

// At returns the stretch of key, with at least so many tables, for the caller to add to in place.
// It is valid until the groups next change.
func (g *Groups) At(key int64, tables int) Sums {
	g.Add(key, nil)
	stretch := g.stretches[key>>g.shift]
	stretch.Table(tables-1, 0)
	g.stretches[key>>g.shift] = stretch
	return stretch
}

// Reserve lets the stretches grow as if sums had been added for each key from up to to.
func (g *Groups) Reserve(from, to int64) {
	for key := from; key < to; key += g.Left(key) {
		g.Add(key, nil)
	}
}

// Match lets the stretches grow to the length of another's.
func (g *Groups) Match(other *Groups) {
	for g.shift < other.shift {
		g.double()
	}
}

// Join adds the stretches of another, with offset added to their keys. Each stays whole, and
// goes where its first key does.
func (g *Groups) Join(other *Groups, offset int64) {
	g.Match(other)
	for _, key := range slices.Sorted(maps.Keys(other.stretches)) {
		g.Add(key<<other.shift+offset, other.stretches[key])
	}
}

// Take is Join for another that is no longer needed. It leaves that empty, and uses its tables in place of copies.
func (g *Groups) Take(other *Groups, offset int64) {
	g.Match(other)
	for _, key := range slices.Sorted(maps.Keys(other.stretches)) {
		at, sums := key<<other.shift+offset, other.stretches[key]
		delete(other.stretches, key)
		if g.Add(at, nil); len(g.stretches[at>>g.shift]) == 0 {
			g.stretches[at>>g.shift] = sums
		} else {
			g.Add(at, sums)
		}
	}
}

// Bytes is about the memory that the stretches take.
func (g *Groups) Bytes() (bytes int) {
	for _, sums := range g.stretches {
		bytes += sums.Bytes()
	}
	return bytes
}

type encodedGroups struct {
	Limit     int
	Shift     uint
	Stretches map[int64]Sums
}

// MarshalBinary implements encoding.BinaryMarshaler.
func (g *Groups) MarshalBinary() ([]byte, error) {
	return wire.Encode(&encodedGroups{g.Limit, g.shift, g.stretches})
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (g *Groups) UnmarshalBinary(encoded []byte) error {
	var e encodedGroups
	if err := wire.Decode(encoded, &e); err != nil {
		return err
	}
	if e.Shift > 62 || len(e.Stretches) > e.Limit {
		return errors.New("the groups are damaged")
	}
	*g = Groups{e.Limit, e.Shift, e.Stretches}
	return nil
}

func (g *Groups) double() {
	merged := make(map[int64]Sums, len(g.stretches))
	for key, sums := range g.stretches {
		if neighbour, ok := merged[key>>1]; ok {
			sums.Add(1, neighbour)
		}
		merged[key>>1] = sums
	}
	g.shift, g.stretches = g.shift+1, merged
}

// List returns the stretches that hold anything, in the order of their keys.
func (g *Groups) List() []Sums {
	list := make([]Sums, 0, len(g.stretches))
	for _, key := range slices.Sorted(maps.Keys(g.stretches)) {
		if sums := g.stretches[key]; len(sums) > 0 {
			list = append(list, sums)
		}
	}
	return list
}

// Stretches are the content of some Groups as plain data, whose encoding is always the same.
type Stretches struct {
	// Shift is the power of two of their length. Firsts has the first key of each of Sums, in order.
	Shift  uint
	Firsts []int64
	Sums   []Sums
}

// Stretches returns those that hold anything. They share their tables with the groups.
func (g *Groups) Stretches() Stretches {
	s := Stretches{Shift: g.shift}
	for _, key := range slices.Sorted(maps.Keys(g.stretches)) {
		if sums := g.stretches[key]; len(sums) > 0 {
			s.Firsts, s.Sums = append(s.Firsts, key<<g.shift), append(s.Sums, sums)
		}
	}
	return s
}

// AddStretches is Join for the stretches of other groups, at their own keys.
func (g *Groups) AddStretches(s Stretches) {
	g.Match(&Groups{shift: s.Shift})
	for i, first := range s.Firsts {
		g.Add(first, s.Sums[i])
	}
}
