package sums

import (
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/evaluation/loop/internal/model"
	"github.com/plangate/plangate/evaluation/memory"
)

const (
	wordBytes = 8
	// ordinarySumsBytes is the most that is allowed for sums which only some logs need.
	ordinarySumsBytes = 32 << 20
	// generousBytes is the allowance past which further sums are borrowed, since a log may fill only half of its groups.
	generousBytes = 320 << 20
)

// A Footprint is a problem's memory in bytes.
type Footprint struct {
	// runSums bounds the sums of a log that is one long run, and anySums those of any log.
	runSums, anySums int
	// head bounds the log's first rows, and all that is small.
	head int
	// These bound steps that follow one another.
	summing, fitting, weighing int
}

func (f Footprint) rest() int { return f.head + max(f.summing, f.fitting, f.weighing) }

func (f Footprint) allowedSums() int {
	return max(min(f.runSums, generousBytes-f.rest()), min(f.anySums, ordinarySumsBytes))
}

// Allowance is what the sums may hold before they borrow.
func (f Footprint) Allowance() memory.Allowance {
	return memory.Allowance{For: "loops", Bytes: f.allowedSums()}
}

// NewFootprint bounds an evaluation whose checks read at most so much history. features is the size of FQE's
// tables in a group, and weighing that of a second scan, both in words.
func NewFootprint(l model.Layout, history, horizon, features, weighing int) Footprint {
	// A group of one long run has each class's deepest table alone. Short runs fill those of every depth.
	deep := TableWords(l, MaxLags) + 2*TableWords(l, history) + features
	full := classWords(l, MaxLags) + classWords(l, history) + TableWords(l, history) + features
	// The checks fit each group with the longest history, as square tables.
	evidence := 2 * TableWords(l, MaxLags)
	if horizon > 0 {
		deep, full, evidence = deep+TableWords(l, MaxLags), full+classWords(l, MaxLags), 4*classWords(l, MaxLags)
	}
	fitted := MostGroups
	if l.Width() > MostNarrow {
		fitted = mostWideGroups
	}
	groups := MostGroups + 1 + mostWideGroups
	levels := Levels * min(l.Inputs, MostLevelled) * (classWords(l, history) + linalg.Packed(1+l.Filters()+l.Inputs))
	batch := full + levels + 2*chunkRows*(l.WithHistory(history).Size()+4*l.Width()) + min(earlyPartBytes/wordBytes, mostStretches*classWords(l, history))
	return Footprint{
		runSums:  wordBytes * (groups*deep + levels + mostStretches*TableWords(l, history)),
		anySums:  wordBytes * ((groups+FewestClusters)*full + levels + mostStretches*classWords(l, history)),
		head:     5<<20 + 5*wordBytes*headRows*l.Width(),
		summing:  wordBytes * batchesUnderWay * batch,
		fitting:  wordBytes * (max((fitted+8)*evidence, 2*mostStretches*TableWords(l, history)) + 8*features),
		weighing: wordBytes * weighing,
	}
}

// TableWords is the size of a class's table at a depth.
func TableWords(l model.Layout, depth int) int {
	return linalg.Packed(l.Observed() + l.WithHistory(depth).Size())
}

// classWords is the size of all of a class's tables, up to a depth.
func classWords(l model.Layout, deepest int) (words int) {
	for depth := range deepest + 1 {
		words += TableWords(l, depth)
	}
	return words
}

// Total is the most bytes that the evaluation holds before it borrows.
func (f Footprint) Total() int { return f.allowedSums() + f.rest() }

// FeatureWords is the size of FQE's tables in one group.
func FeatureWords(l model.Layout) int {
	return linalg.Quartic(l.Size(), 0, 0, 0) + linalg.Packed(l.Size())*linalg.Packed(len(l.Known()))
}
