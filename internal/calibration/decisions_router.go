package calibration

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
)

// A router's log has a call each second from routerStart, by one of so many users unless it says otherwise.
const routerRows, routerUsers, routerStart = 20_000, 1000, 1_800_000_000

// A router sends calls to an old backend or a new one. It is judged as users judge it, from resources and CSV.
// Each of its two plans has a log of its own: one on which the plan is no better than production, and one with
// a gain, on which it is.
type router struct {
	world world
	// truth is the plan's reward less production's, at the log's end and without a gain. The gain adds moved times itself.
	truth, moved float64
	// share is the plan's probability of the new backend, if that is not 1.
	share float64
	// scored takes the plan from the calls' scores, and fitted from the rewards in the first share of the log.
	scored bool
	fitted float64
	// declared gives a fitted plan its trainedUntil.
	declared bool

	users   int
	context []string
	// unnamed leaves the users' column out of the evaluation, and byUser writes the calls user after user.
	unnamed, byUser bool
	// reward has any goal and bounds, and better is the difference of the better plan, if that is not 6 points.
	reward v1alpha1.Reward
	better float64
	// leaks says that no log can show the flaw, and uncovered that the plan is held without an interval that allows for it.
	leaks, uncovered bool
}

// A world draws what a whole log shares. The gain is added to the new backend's mean reward.
type world func(random *rand.Rand, gain float64) calls

// calls draws a user's call at a place, which goes from 0 to 1 through the log.
type calls func(place float64, user int) call

// A call is one row of a router's log.
type call struct {
	toNew                     bool
	propensity, score, reward float64
	task, region              int
}

// route sends a call to the new backend with a probability, and logs that truly. It succeeds with the backend's mean.
func route(random *rand.Rand, share, oldMean, newMean float64) call {
	return routed(random, random.Float64() < share, share, oldMean, newMean)
}

func routed(random *rand.Rand, toNew bool, share, oldMean, newMean float64) call {
	if toNew {
		return call{toNew: true, score: 1, propensity: share, reward: float64(count(random.Float64() < newMean))}
	}
	return call{propensity: 1 - share, reward: float64(count(random.Float64() < oldMean))}
}

func (r *router) measure(ctx context.Context, settings Settings) ([]Tally, error) {
	better := cmp.Or(r.better, 0.06)
	candidates := []candidate{{name: "no better", difference: r.truth, equal: true}, {name: "better", difference: better}}
	return tally(ctx, candidates, settings, func(ctx context.Context, random *rand.Rand) ([][]judgement, error) {
		var judgements [][]judgement
		for _, gain := range []float64{0, (better - r.truth) / r.moved} {
			j, err := r.judge(ctx, random, gain)
			if err != nil {
				return nil, err
			}
			judgements = append(judgements, []judgement{j})
		}
		return judgements, nil
	})
}

var backends = [2]string{"old", "new"}

func (c call) appendRow(csv []byte, second, user int) []byte {
	for _, n := range []int{second, user, c.task, c.region} {
		csv = append(strconv.AppendInt(csv, int64(n), 10), ',')
	}
	for _, x := range []float64{c.propensity, c.score, c.reward} {
		csv = append(strconv.AppendFloat(csv, x, 'g', 6, 64), ',')
	}
	return append(append(csv, backends[count(c.toNew)]...), '\n')
}

func (r *router) judge(ctx context.Context, random *rand.Rand, gain float64) (judgement, error) {
	draw, log, users := r.world(random, gain), make([]call, routerRows), cmp.Or(r.users, routerUsers)
	parts := make([][]byte, users)
	for i := range log {
		user := random.IntN(users)
		part := &parts[user*count(r.byUser)]
		log[i] = draw((float64(i)+0.5)/routerRows, user)
		*part = log[i].appendRow(*part, routerStart+i, user)
	}
	csv := slices.Concat([]byte("time,user_id,task,region,propensity,score,reward,action\n"), slices.Concat(parts...))
	spec := v1alpha1.PlanEvaluationSpec{
		PlanRef: v1alpha1.Reference{Name: "plan"}, Reward: &r.reward, Logs: &v1alpha1.Logs{Path: "log", Columns: v1alpha1.LogColumns{Context: r.context}},
	}
	if !r.unnamed {
		spec.Logs.Columns.Unit = "user_id"
	}
	store := memoryStore{files: filesOf(csv, 1), Manifests: assess.Manifests{Plans: map[string]*v1alpha1.Plan{"plan": {Spec: r.plan(log, gain)}}}}
	report := assess.Evaluate(ctx, store, &v1alpha1.PlanEvaluation{Spec: spec})
	return judgementOf(report.Status), report.Err
}

func (r *router) plan(log []call, gain float64) v1alpha1.PlanSpec {
	if r.scored {
		return v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{ProbabilityColumn: "score"}}
	}
	if r.fitted == 0 {
		share := cmp.Or(r.share, 1)
		return v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{Table: []v1alpha1.DecisionRow{{Probabilities: map[string]float64{"new": share, "old": 1 - share}}}}}
	}
	// In each task, the plan takes the backend that did better in the rows that it saw. With a gain it takes the
	// new one throughout, so that its truth is known.
	type record struct{ calls, rewards [2]float64 }
	seen, tasks := log[:int(r.fitted*routerRows)], []record{}
	for _, c := range seen {
		tasks = append(tasks, make([]record, max(0, c.task+1-len(tasks)))...)
		tasks[c.task].calls[count(c.toNew)]++
		tasks[c.task].rewards[count(c.toNew)] += c.reward
	}
	spec := v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{}}
	for task, t := range tasks {
		spec.Decision.Table = append(spec.Decision.Table, v1alpha1.DecisionRow{
			When: map[string]v1alpha1.CellValue{"task": v1alpha1.CellValue(fmt.Sprint(task))}, Action: backends[count(gain > 0 || t.rewards[1]/t.calls[1] > t.rewards[0]/t.calls[0])],
		})
	}
	if r.declared {
		spec.TrainedUntil = new(metav1.NewTime(time.Unix(routerStart+int64(len(seen))-1, 0)))
	}
	return spec
}
