package loop

import (
	"cmp"
	"errors"
	"slices"

	"github.com/plangate/plangate/evaluation/memory"
)

const (
	wordBytes = 8
	// ordinarySumsBytes is the most that is allowed for sums which only some logs need.
	ordinarySumsBytes = 32 << 20
	// generousBytes is the allowance past which further sums are borrowed, since a log may fill only half of its groups.
	generousBytes = 320 << 20
)

// Memory is the most bytes that one evaluation holds, or 0 if the problem is not valid. Many columns may
// need larger sums, which take the rest from the context's [memory.Reserve].
func (p Problem) Memory() int {
	if p.Validate() != nil {
		return 0
	}
	f := p.footprint()
	return f.allowedSums() + f.rest()
}

// A footprint is a problem's memory in bytes.
type footprint struct {
	// runSums bounds the sums of a log that is one long run, and anySums those of any log.
	runSums, anySums int
	// head bounds the log's first rows, and all that is small.
	head int
	// These bound steps that follow one another.
	summing, fitting, weighing int
}

func (f footprint) rest() int { return f.head + max(f.summing, f.fitting, f.weighing) }

func (f footprint) allowedSums() int {
	return max(min(f.runSums, generousBytes-f.rest()), min(f.anySums, ordinarySumsBytes))
}

// allowance is zero where no log can pass it, which spares small problems the counting.
func (f footprint) allowance() memory.Allowance {
	if f.anySums <= f.allowedSums()/2 {
		return memory.Allowance{}
	}
	return memory.Allowance{For: "loops", Bytes: f.allowedSums()}
}

func (p Problem) footprint() footprint {
	l, features := p.storedLayout(), p.featureWords()
	history := max(*cmp.Or(p.History, new(0)), mostChosenHistory)
	// A group of one long run has each family's deepest table alone. Short runs fill those of every depth.
	deep := l.tableWords(maxLags) + 2*l.tableWords(history) + features
	full := l.familyWords(maxLags) + l.familyWords(history) + l.tableWords(history) + features
	// The checks fit each group with the longest history, as square tables.
	evidence := 2 * l.tableWords(maxLags)
	if p.horizon() > 0 {
		deep, full, evidence = deep+l.tableWords(maxLags), full+l.familyWords(maxLags), 4*l.familyWords(maxLags)
	}
	fitted := mostGroups
	if l.width() > mostAutoFeatures {
		fitted = mostWideGroups
	}
	groups := mostGroups + 1 + mostWideGroups
	batch := full + 2*chunkRows*(l.withHistory(history).size()+4*l.width()) + min(earlyPartBytes/wordBytes, mostStretches*l.familyWords(history))
	return footprint{
		runSums:  wordBytes * (groups*deep + mostStretches*l.tableWords(history)),
		anySums:  wordBytes * ((groups+fewestClusters)*full + mostStretches*l.familyWords(history)),
		head:     4<<20 + 3*wordBytes*headRows*l.width(),
		summing:  wordBytes * ringSize * batch,
		fitting:  wordBytes * (max((fitted+8)*evidence, 2*mostStretches*l.tableWords(history)) + 8*features),
		weighing: wordBytes * p.weighingWords(),
	}
}

// weighingWords bounds PDIS's loads of episodes, and the draws of its bootstrap.
func (p Problem) weighingWords() int {
	if p.method() != PDIS {
		return 0
	}
	l, horizon := p.storedLayout(), p.horizon()
	// A scratch that grows leaves its earlier room in use.
	load := 3 * max(episodeRows, lanes*horizon) * (l.width() + 6)
	rule := 64 + 2*l.actions*l.size()
	draw := 4*horizon + 16*l.tableWords(0) + 2*max(1, traitsOf(p.Plan).steps, traitsOf(p.Baseline).steps)*rule
	return (ringSize+1)*load + cmp.Or(p.Resamples, defaultResamples)*draw
}

// hold counts the totals, with the groups that will be merged from them.
func (z *summariser) hold() {
	if z.held == nil || z.unheld != nil {
		return
	}
	byTime, byCluster := z.ByTime.Bytes(), z.ByCluster.Bytes()
	z.unheld = z.held.Resize(byTime + byCluster + max(byTime, byCluster)*mostWideGroups/mostGroups + z.Stretches.Bytes())
	if z.unheld != nil && !errors.Is(z.unheld, memory.ErrBusy) {
		z.unheld = fault("logs", z.unheld.Error()+": use fewer columns, a shorter history or longer runs")
	}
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
