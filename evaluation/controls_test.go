package evaluation_test

import (
	"math/rand/v2"
	"testing"

	"github.com/plangate/plangate/evaluation"
)

func TestControlsNarrowAnIntervalThatStillCovers(t *testing.T) {
	const logs, groups = 2000, 12
	random, covered, narrowed := rand.New(rand.NewPCG(1, 2)), 0, 0.0
	mean := func(s evaluation.Sums) (float64, float64) { return s[0][1] / s[0][0], 0 }
	for range logs {
		j, rises, level := evaluation.Jackknife{Level: evaluation.Level{Confidence: 0.95}}, []float64(nil), random.NormFloat64()
		for range groups {
			next := random.NormFloat64()
			j.Groups, rises = append(j.Groups, evaluation.Sums{{1, 3*(next-level) + random.NormFloat64()}}), append(rises, next-level)
			level = next
		}
		plain, _ := j.Compare(t.Context(), mean)
		j.Controls = [][]float64{rises}
		c, _ := j.Compare(t.Context(), mean)
		if c.Difference.Lower <= 0 && 0 <= c.Difference.Upper {
			covered++
		}
		narrowed += c.Difference.HalfWidth() / plain.Difference.HalfWidth() / logs
	}
	if covered < 0.93*logs || narrowed > 0.5 {
		t.Errorf("%d of %d intervals hold the mean, at %.2f of the plain width", covered, logs, narrowed)
	}
}
