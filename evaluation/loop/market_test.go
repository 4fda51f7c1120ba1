package loop_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

var (
	marketLogger = loop.Policy{Gain: [][]float64{{0.3, 0.2}}, Offset: []float64{0.1}, Covariance: [][]float64{{0.25}}}
	marketPlan   = loop.Policy{Gain: [][]float64{{1, 0.45}}, Offset: []float64{0.05}}
)

// market is a pricing loop with a plan much better than its logger.
func market() loop.Problem {
	return loop.Problem{
		States: []string{"imbalance", "backlog"}, Actions: []string{"incentive"},
		Plant: &loop.Plant{
			A: [][]float64{{0.85, 0.15}, {0.25, 0.75}}, B: [][]float64{{-0.6}, {-0.2}},
			Noise: [][]float64{{0.05, 0}, {0, 0.03}},
		},
		Logger: marketLogger, Plan: marketPlan,
		Cost: loop.Cost{Q: [][]float64{{2, 0}, {0, 1}}, R: [][]float64{{0.4}}},
	}
}

func names(prefix string, count int) []string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprint(prefix, i)
	}
	return list
}

// calibrating asks for the long forms of the simulations.
var calibrating = os.Getenv("PLANGATE_CALIBRATE") != ""

func onlyWhenCalibrating(t *testing.T) {
	t.Helper()
	if !calibrating {
		t.Skip("runs with PLANGATE_CALIBRATE=1")
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func simulate(tb testing.TB, p loop.Problem, rows int, random *rand.Rand) []float64 {
	tb.Helper()
	values, err := loop.Simulate(p, rows, random)
	if err != nil {
		tb.Fatal(err)
	}
	return values
}

// logged is one run of the problem's logger.
func logged(tb testing.TB, p loop.Problem, rows, seed int) evaluation.Blocks {
	tb.Helper()
	p.Plan, p.Horizon, p.Method, p.Cost = p.Logger, 0, "", loop.Cost{}
	return evaluation.Blocks{{Values: simulate(tb, p, rows, seeded(seed))}}
}

// loggedEpisodes is independent episodes of the logger from the problem's initial law.
func loggedEpisodes(tb testing.TB, p loop.Problem, episodes, rows, seed int) evaluation.Blocks {
	tb.Helper()
	p.Plan, p.Horizon, p.Method, p.Cost = p.Logger, 0, "", loop.Cost{}
	log, random := make(evaluation.Blocks, episodes), seeded(seed)
	for e := range log {
		log[e] = evaluation.Block{Values: simulate(tb, p, rows, random), Episode: e + 1, Tick: int64(e * rows)}
	}
	return log
}

func certify(t *testing.T, p loop.Problem, samples int) loop.Certificate {
	t.Helper()
	c, err := loop.Certify(p, samples)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func evaluate(tb testing.TB, p loop.Problem, log evaluation.Log) loop.Result {
	tb.Helper()
	result, err := loop.Evaluate(tb.Context(), p, log)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func estimate(t *testing.T, p loop.Problem, log evaluation.Log) *loop.Estimate {
	t.Helper()
	result := evaluate(t, p, log)
	if result.Estimate == nil {
		t.Fatalf("refused: %+v", *result.Certificate.Refusal)
	}
	return result.Estimate
}

// exactCost follows the mean and covariance of a loop with two states and one action by
// hand, sharing no code with the package. Without a horizon it is the cost a step after
// the loop has settled.
func exactCost(p loop.Problem, plan loop.Plan) float64 {
	mean, covariance := [2]float64{}, [2][2]float64{}
	if p.Initial != nil {
		mean, covariance = [2]float64(p.Initial.Mean), [2][2]float64{[2]float64(p.Initial.Covariance[0]), [2]float64(p.Initial.Covariance[1])}
	}
	total, steps := 0.0, p.Horizon
	if steps == 0 {
		steps = 3000
	}
	for step := range steps {
		gain, offset, dither := policyAt(plan, step)
		target := [2]float64{}
		if copy(target[:], p.Cost.Target); p.Cost.Targets != nil {
			copy(target[:], p.Cost.Targets[step])
		}
		action, cost := gain[0]*mean[0]+gain[1]*mean[1]+offset, 0.0
		var nextMean [2]float64
		var nextCovariance [2][2]float64
		closed := func(i, j int) float64 { return p.Plant.A[i][j] + p.Plant.B[i][0]*gain[j] }
		for i := range 2 {
			nextMean[i] = p.Plant.A[i][0]*mean[0] + p.Plant.A[i][1]*mean[1] + p.Plant.B[i][0]*action
			for j := range 2 {
				cost += p.Cost.Q[i][j]*(covariance[i][j]+(mean[i]-target[i])*(mean[j]-target[j])) + p.Cost.R[0][0]*gain[i]*gain[j]*covariance[i][j]
				nextCovariance[i][j] = p.Plant.Noise[i][j] + p.Plant.B[i][0]*p.Plant.B[j][0]*dither
				for k := range 4 {
					nextCovariance[i][j] += closed(i, k/2) * covariance[k/2][k%2] * closed(j, k%2)
				}
			}
		}
		if p.Horizon == 0 {
			total = 0
		}
		total += (cost + p.Cost.R[0][0]*(action*action+dither)) / 2
		mean, covariance = nextMean, nextCovariance
	}
	return total
}

func policyAt(plan loop.Plan, step int) (gain [2]float64, offset, dither float64) {
	policy, _ := plan.(loop.Policy)
	if schedule, ok := plan.(loop.Schedule); ok {
		policy.Offset = schedule.Offsets[step]
		if schedule.Gains != nil {
			policy.Gain = schedule.Gains[step]
		}
	}
	if policy.Gain != nil {
		gain = [2]float64(policy.Gain[0])
	}
	if policy.Offset != nil {
		offset = policy.Offset[0]
	}
	if policy.Covariance != nil {
		dither = policy.Covariance[0][0]
	}
	return gain, offset, dither
}

func holds(i evaluation.Interval, truth float64) bool { return i.Lower <= truth && truth <= i.Upper }

func near(a, b, tolerance float64) bool {
	return a == b || !math.IsInf(a-b, 0) && math.Abs(a-b) <= tolerance*max(math.Abs(a), math.Abs(b))
}
