package loop_test

import (
	"context"
	"math"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

// inTwo evaluates one run from two parts, of which the second is summed at most so often.
func inTwo(t *testing.T, p loop.Problem, log evaluation.Blocks, cut, rounds int) (loop.Result, error) {
	t.Helper()
	head, _, err := loop.ReadHead(t.Context(), p, log)
	if err != nil {
		t.Fatal(err)
	}
	values, at := log[0].Values, cut*len(p.Columns())
	seams := map[int]evaluation.Seam{0: {Link: evaluation.Continues, Ticks: int64(cut)}}
	return new(loop.Cache).EvaluateSums(t.Context(), p, head, func(ctx context.Context, r *loop.Recipe) (whole *loop.Tally, _ error) {
		join := func(before *loop.Tally, values []float64, guides []loop.Guide) (*loop.Tally, []loop.Guide) {
			part, err := r.Sum(ctx, evaluation.Blocks{{Values: values}}, before != nil, guides)
			if err != nil {
				t.Fatal(err)
			}
			known := seams
			if before == nil {
				known = nil
			}
			tally, guides, err := r.Join(before, part, known)
			if err != nil {
				t.Fatal(err)
			}
			return tally, guides
		}
		first, guides := join(nil, values[:at], nil)
		for range rounds {
			whole, guides = join(first, values[at:], guides)
		}
		return whole, nil
	})
}

func TestWindowsOutOfStepGiveNoResultUntilTheyAreGuided(t *testing.T) {
	p := market()
	p.Horizon = 5
	log := logged(t, p, 4000, 1)
	want := estimate(t, p, log).Difference.Value
	for _, c := range []struct {
		cut, rounds int
		sound       bool
	}{{2000, 1, true}, {2002, 1, false}, {2002, 2, true}} {
		result, err := inTwo(t, p, log, c.cut, c.rounds)
		if (err == nil) != c.sound || c.sound && !(math.Abs(result.Estimate.Difference.Value-want) < 1e-9) {
			t.Errorf("%+v: %+v and error %v, want %g", c, result.Estimate, err, want)
		}
	}
}

func TestAWeightedMethodCannotGoByParts(t *testing.T) {
	p := market()
	p.Method = loop.MIS
	if _, err := inTwo(t, p, logged(t, p, 4000, 1), 2000, 1); err == nil {
		t.Error("MIS gave a result from the head's rows alone")
	}
}
