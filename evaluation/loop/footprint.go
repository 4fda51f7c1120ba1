package loop

import (
	"cmp"
	"runtime"
	"slices"
)

// Memory is the most bytes that one evaluation of a valid problem holds. Many columns in many short runs
// need larger sums, and take the rest from the context's [memory.Reserve].
func (p Problem) Memory() int {
	if p.Validate() != nil {
		return 0
	}
	f := p.footprint()
	return f.sums + f.work
}

// A footprint is a problem's memory in bytes.
type footprint struct {
	// sums is the allowance for the sums of the log, and work bounds all else.
	sums, work int
}

const (
	wordBytes = 8
	// ordinarySumsBytes is the most that is allowed for sums which only some logs need.
	ordinarySumsBytes = 24 << 20
)

func (p Problem) footprint() footprint {
	l := p.storedLayout()
	history := max(*cmp.Or(p.History, new(0)), mostChosenHistory)
	features := p.featureWords()
	// One long run has each family's deepest table alone. Short runs have those of every depth.
	deep := l.tableWords(maxLags) + 2*l.tableWords(history) + features
	full := l.familyWords(maxLags) + l.familyWords(history) + l.tableWords(history) + features
	if p.horizon() > 0 {
		deep, full = deep+l.tableWords(maxLags), full+l.familyWords(maxLags)
	}
	groups := mostGroups + 1 + mostWideGroups + ringSize
	least := wordBytes * (groups*deep + mostStretches*l.tableWords(history))
	most := wordBytes * ((groups+fewestClusters)*full + mostStretches*l.familyWords(history))
	head := 3 * wordBytes * headRows * l.width()
	cores := min(ringSize, runtime.GOMAXPROCS(0))
	return footprint{sums: max(least, min(most, ordinarySumsBytes)), work: 8<<20 + head + wordBytes*(8*full+cores*chunkRows*l.withHistory(maxLags).size())}
}

// tableWords is the size of a family's table at a depth, and familyWords that of all its tables up to there.
func (l layout) tableWords(depth int) int { return packed(l.observed() + l.withHistory(depth).size()) }

func (l layout) familyWords(deepest int) (words int) {
	for depth := range deepest + 1 {
		words += l.tableWords(depth)
	}
	return words
}

// featureWords is the size of FQE's tables in one group, at the longest history that it may get.
func (p Problem) featureWords() (words int) {
	t := task{problem: p, layout: p.layout()}
	stated := max(*cmp.Or(p.History, new(0)), p.Cost.history())
	for t.history = stated; t.history == stated || p.History == nil && t.history <= mostChosenHistory && t.size()-1 <= mostAutoFeatures; t.history++ {
		if slices.Contains(t.candidates(), FQE) {
			words = quartic(t.size(), 0, 0, 0) + packed(t.size())*packed(len(t.known()))
		}
	}
	return words
}
