package loop_test

import (
	"context"
	"math"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/evaluation/loop/partial"
)

// inTwo evaluates one run from two parts, of which the second is summed at most so often.
func inTwo(t *testing.T, p loop.Problem, log evaluation.Blocks, cut, rounds int) (loop.Result, error) {
	t.Helper()
	head, _, err := partial.ReadHead(t.Context(), len(p.Columns()), log)
	if err != nil {
		t.Fatal(err)
	}
	values, at := log[0].Values, cut*len(p.Columns())
	boundaries := map[int]partial.Boundary{0: {Link: evaluation.Continues, Ticks: int64(cut)}}
	return new(loop.Cache).EvaluateSums(t.Context(), p, head, func(ctx context.Context, r *partial.SumSpec) (whole *partial.Total, _ error) {
		join := func(before *partial.Total, values []float64, alignments []partial.Alignment) (*partial.Total, []partial.Alignment) {
			part, err := r.Sum(ctx, evaluation.Blocks{{Values: values}}, before != nil, alignments)
			if err != nil {
				t.Fatal(err)
			}
			known := boundaries
			if before == nil {
				known = nil
			}
			total, alignments, err := r.Join(before, part, known)
			if err != nil {
				t.Fatal(err)
			}
			return total, alignments
		}
		first, alignments := join(nil, values[:at], nil)
		for range rounds {
			whole, alignments = join(first, values[at:], alignments)
		}
		return whole, nil
	})
}

func TestWindowsOutOfStepGiveNoResultUntilTheyAreAligned(t *testing.T) {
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
