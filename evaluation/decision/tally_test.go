package decision_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
)

func oneOf[T int | float64 | string | decision.Method](random *rand.Rand, options ...T) T {
	return options[random.IntN(len(options))]
}

func randomPlan(random *rand.Rand, contexts bool) decision.Plan {
	if random.IntN(3) == 0 {
		return decision.Scored{}
	}
	a := 0.3 + 0.4*random.Float64()
	table := decision.Table{Epsilon: oneOf(random, 0, 0.2), Entries: []decision.Entry{{Probabilities: map[string]float64{"a": a, "b": 1 - a}}}}
	if contexts {
		// Now and then this has a context or an action that is never logged.
		table.Entries = append(table.Entries, decision.Entry{
			When:          map[string]string{"site": oneOf(random, "0", "0", "1", "1", "2", "nowhere")},
			Probabilities: map[string]float64{"a": 0.7, oneOf(random, "b", "b", "b", "b", "b", "never"): 0.3},
		})
	}
	return table
}

func randomProblem(random *rand.Rand) decision.Problem {
	p := decision.Problem{
		Method:   oneOf(random, decision.IPS, decision.SNIPS, decision.DR, decision.SNDR, decision.Switch, decision.Shrinkage),
		HasModel: true, Discount: new(oneOf(random, 1, 0.9)), MinEffective: new(oneOf(random, 5.0, 100)), Growing: random.IntN(3) == 0,
	}
	if p.Method == decision.Switch || p.Method == decision.Shrinkage || random.IntN(2) == 0 {
		p.Clip = new(oneOf(random, 1.3, 10))
	}
	if random.IntN(2) == 0 {
		p.Min, p.Max = new(100.0), new(103.0)
	}
	if random.IntN(3) > 0 {
		p.Context = []string{"site"}
	}
	if p.Plan = randomPlan(random, p.Context != nil); random.IntN(3) == 0 {
		p.Baseline = randomPlan(random, p.Context != nil)
	}
	return p
}

// randomLog may have units, episodes, lists of permitted actions, outcomes that are not in, and wrong scores.
func randomLog(random *rand.Rand, p decision.Problem) (rows decision.Rows, units int) {
	units, longest, listed, leftOut := oneOf(random, 1, 1, 2, 200), oneOf(random, 1, 1, 4), random.IntN(3) == 0, oneOf(random, 0, 0.1)
	episodes, scale, inTurn := oneOf(random, 3, 100, 1000, 6000), oneOf(random, 1, 1, 1, 1, 0.6, 1.3), random.IntN(2) == 0
	for e := range episodes {
		unit := random.IntN(units)
		if inTurn {
			unit = e * units / episodes
		}
		for t := range 1 + random.IntN(longest) {
			taken := random.IntN(2)
			r := decision.Row{
				Line: int64(len(rows) + 1), Action: "ab"[taken:][:1], Propensity: 0.5, Scores: [2]float64{0.4 + 0.2*float64(taken), 0.7 - 0.4*float64(taken)},
				Reward: 100 + float64(taken) + 2*random.Float64(), ModelReward: 101 + random.Float64(), ModelValue: 101 + random.Float64(),
				Unit: fmt.Sprint("unit-", unit), Continues: t > 0, Pending: random.Float64() < leftOut, Unfinished: random.Float64() < leftOut,
			}
			if units > 1 {
				r.Time = int64(e * 7919 % episodes) // These logs have times, and are not in their order.
			}
			if site := random.IntN(3); p.Context != nil {
				if r.Context = []string{fmt.Sprint(site)}; site == 2 {
					r.Scores[0] *= scale
				}
			}
			if listed && random.IntN(2) == 0 {
				if r.Permitted = []string{"b", "a"}; random.IntN(4) == 0 {
					r.Permitted, r.Propensity, r.Scores = []string{"a"}, 1, [2]float64{1, 1}
					r.Action = "a"
				}
			}
			rows = append(rows, r)
		}
	}
	return rows, units
}

// cut parts a log between episodes. Some parts are empty, and some tiny.
func cut(random *rand.Rand, rows decision.Rows) (parts []decision.Rows) {
	for len(rows) > 0 {
		end := min(len(rows), oneOf(random, 0, 1, 7, random.IntN(len(rows)), len(rows)-1))
		for end < len(rows) && rows[end].Continues {
			end++
		}
		parts, rows = append(parts, rows[:end]), rows[end:]
	}
	return append(parts, nil)
}

func sum(t *testing.T, p decision.Problem, log decision.Log) *decision.Tally {
	t.Helper()
	tally, err := decision.Sum(t.Context(), p, log)
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

func encode(t *testing.T, tally *decision.Tally) []byte {
	t.Helper()
	encoded, err := tally.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// joined sums the parts apart, sends some through their encoding, and joins neighbours in any order.
func joined(t *testing.T, random *rand.Rand, p decision.Problem, parts []decision.Rows) *decision.Tally {
	t.Helper()
	if len(parts) == 1 {
		return sum(t, p, parts[0])
	}
	middle := 1 + random.IntN(len(parts)-1)
	earlier, later := joined(t, random, p, parts[:middle]), joined(t, random, p, parts[middle:])
	before := slices.Concat(encode(t, earlier), encode(t, later))
	tally, err := earlier.Join(later)
	if err == nil && random.IntN(2) == 0 {
		tally, err = decision.DecodeTally(p, encode(t, tally))
	}
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(before, slices.Concat(encode(t, earlier), encode(t, later))) {
		t.Fatal("Join changed a tally")
	}
	return tally
}

// differs names the first place at which two values differ by more than rounding.
func differs(path string, a, b reflect.Value) string {
	same := true
	switch a.Kind() {
	case reflect.Float64:
		same = a.Float() == b.Float() || math.Abs(a.Float()-b.Float()) <= 1e-9*max(1, math.Abs(b.Float())) || math.IsNaN(a.Float()) && math.IsNaN(b.Float())
	case reflect.Pointer:
		if same = a.IsNil() == b.IsNil(); same && !a.IsNil() {
			return differs(path, a.Elem(), b.Elem())
		}
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if d := differs(fmt.Sprintf("%s[%d]", path, i), a.Index(i), b.Index(i)); d != "" {
				return d
			}
		}
		same = a.Len() == b.Len()
	case reflect.Struct:
		for i := range a.NumField() {
			if d := differs(path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i)); d != "" {
				return d
			}
		}
	default:
		same = a.Equal(b)
	}
	if same {
		return ""
	}
	return fmt.Sprintf("%s is %v, want %v", path, a, b)
}

// withoutStretches drops what depends on where the jackknife's stretches end.
func withoutStretches(r decision.Result) decision.Result {
	e := *r.Estimate
	e.Reward, e.StandardError = evaluation.Around(e.Reward.Value, 0), 0
	e.Difference, e.DegreesOfFreedom = evaluation.Around(e.Difference.Value, 0), nil
	r.Estimate, r.Checks = &e, nil
	return r
}

func TestPartsJoinToTheWholeLog(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		p := randomProblem(random)
		rows, units := randomLog(random, p)
		want, wantErr := decision.Evaluate(t.Context(), p, rows)
		got, err := joined(t, random, p, cut(random, rows)).Evaluate(t.Context())
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err != nil && !errors.Is(err, evaluation.ErrNoRows) {
			t.Fatalf("seed %d: %v, want %v", seed, err, wantErr)
		}
		if r := want.Certificate.Refusal; r != nil {
			for _, kind := range []string{"the logger never did", "applies to no logged row", "logger never does", "more than 1", "effective samples"} {
				if strings.Contains(r.Finding, kind) {
					seen[kind]++
				}
			}
		} else if got.Estimate != nil && want.Estimate != nil && units == 1 && want.Certificate.Samples > 320 {
			seen["stretches"]++
			if a, b := got.Estimate.DegreesOfFreedom, want.Estimate.DegreesOfFreedom; a != nil && b != nil {
				expect(t, fmt.Sprint("the degrees of freedom of seed ", seed), *a, *b, 1)
			}
			expect(t, fmt.Sprint("the log of the errors' ratio of seed ", seed), math.Log(got.Estimate.StandardError/want.Estimate.StandardError), 0, 0.3)
			got, want = withoutStretches(got), withoutStretches(want)
		} else if err == nil {
			seen["the same groups"]++
		}
		if d := differs("result", reflect.ValueOf(got), reflect.ValueOf(want)); d != "" {
			t.Errorf("seed %d: %s", seed, d)
		}
	}
	if len(seen) != 7 {
		t.Errorf("the logs led only to %v", seen)
	}
}

func TestJoinedIntervalsCoverAsOftenAsTheyShould(t *testing.T) {
	const trials = 400
	p, covered := anySize(decision.SNIPS), 0
	for seed := range uint64(trials) {
		rows := bandit(3000, seed, 0.9, 0.2)
		// One long part, and then many of a row or two, as a growing log gives.
		var later []*decision.Tally
		for part := range slices.Chunk(rows[2940:], 2) {
			later = append(later, sum(t, p, part))
		}
		tally, err := sum(t, p, rows[:2940]).Join(later...)
		if err != nil {
			t.Fatal(err)
		}
		got, err := tally.Evaluate(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		// 3000 episodes make 47 stretches of 64.
		expect(t, "the degrees of freedom", *got.Estimate.DegreesOfFreedom, 46, 0)
		if holds(got.Estimate.Difference, 0.76-0.34) {
			covered++
		}
	}
	if least := 0.95*trials - 3*math.Sqrt(0.95*0.05*trials); float64(covered) < least {
		t.Errorf("%d of %d intervals hold the truth", covered, trials)
	}
}

func TestLongEpisodesJoin(t *testing.T) {
	p, random := anySize(decision.SNIPS), rand.New(rand.NewPCG(1, 2))
	parts := []decision.Rows{episode(0.5, 1), episode(0.5, slices.Repeat([]float64{2}, 9000)...), episode(0.5, slices.Repeat([]float64{3}, 1500)...)}
	got, err := joined(t, random, p, parts).Evaluate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the mean return", got.Estimate.Reward.Value, (1+18000+4500)/3.0, 1e-9)
}

func TestAJoinMeetsTheLimitsAtTheWholeLogsRow(t *testing.T) {
	actions := make([]string, 1000)
	for i := range actions {
		actions[i] = fmt.Sprint(i)
	}
	for contexts, plan := range map[int]decision.Plan{
		rowblock.MaxContexts + 5: decision.Scored{},
		1005:                     decision.Table{Entries: []decision.Entry{{Action: "0"}}, Epsilon: 0.5, Actions: actions},
	} {
		p, rows := decision.Problem{Plan: plan, Context: []string{"site"}}, times(contexts, event(1, 0.5, 0.5))
		for i := range rows {
			rows[i].Line, rows[i].Action, rows[i].Context = int64(i), "0", []string{fmt.Sprint(i)}
		}
		_, want := decision.Sum(t.Context(), p, rows)
		_, got := sum(t, p, rows[:600]).Join(sum(t, p, rows[600:]))
		if _, ok := errors.AsType[*evaluation.RowError](got); !ok || !reflect.DeepEqual(got, want) {
			t.Errorf("%v, want %v", got, want)
		}
	}
}

// inLots is a log that gives so many rows at a time.
type inLots struct {
	rows decision.Rows
	size int
}

func (l inLots) Scan(_ context.Context, visit func([]decision.Row) error) error {
	for lot := range slices.Chunk(l.rows, l.size) {
		if err := visit(lot); err != nil {
			return err
		}
	}
	return nil
}

func TestNoBitOfTheSumsDependsOnBlocksOrCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 3))
		p := randomProblem(random)
		rows, _ := randomLog(random, p)
		want := encode(t, sum(t, p, rows))
		runtime.GOMAXPROCS(oneOf(random, 1, 4))
		if size := oneOf(random, 1, 33, 3000); !slices.Equal(encode(t, sum(t, p, inLots{rows, size})), want) {
			t.Errorf("seed %d differs in lots of %d", seed, size)
		}
	}
}

func TestATallyServesEveryProblemWithItsKeyAtOnce(t *testing.T) {
	rows, base := bandit(2000, 1, 0.6, 0.4), decision.Problem{Plan: decision.Scored{}, Min: new(0.0), Max: new(1.0)}
	tally := sum(t, base, rows)
	var running sync.WaitGroup
	for what, change := range map[string]func(*decision.Problem){
		"confidence":      func(p *decision.Problem) { p.Confidence = new(0.8) },
		"minEffective":    func(p *decision.Problem) { p.MinEffective = new(1e6) },
		"goal":            func(p *decision.Problem) { p.Goal = decision.Minimize },
		"growing":         func(p *decision.Problem) { p.Growing = true },
		"unscaled":        func(p *decision.Problem) { p.Method = decision.IPS },
		"an unused model": func(p *decision.Problem) { p.Method, p.HasModel = decision.SNIPS, true },
		"a discount of 1": func(p *decision.Problem) { p.Discount = new(1.0) },
	} {
		p := base
		change(&p)
		want := evaluate(t, p, rows)
		running.Go(func() {
			other, err := tally.Under(p)
			if err != nil {
				t.Error(what, err)
			} else if got, err := other.Evaluate(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %+v, %v, want %+v", what, got, err, want)
			}
		})
	}
	running.Wait()
}

func TestProblemsWithOtherSumsHaveOtherKeys(t *testing.T) {
	table := func(site string, a, epsilon float64, actions ...string) decision.Table {
		return decision.Table{Epsilon: epsilon, Actions: actions, Entries: []decision.Entry{
			{When: map[string]string{"site": site}, Probabilities: map[string]float64{"a": a, "b": 1 - a}}, {Action: "a"},
		}}
	}
	scored, site := decision.Scored{}, []string{"site"}
	problems := []decision.Problem{
		{Plan: scored}, {Plan: scored, Baseline: scored}, {Plan: scored, Context: site}, {Plan: scored, HasModel: true},
		{Plan: scored, Min: new(0.0)}, {Plan: scored, Max: new(0.0)}, {Plan: scored, Discount: new(0.5)},
		{Plan: scored, Clip: new(2.0)}, {Plan: scored, Clip: new(math.Nextafter(2, 3))}, {Plan: scored, Clip: new(2.0), HasModel: true},
		{Plan: scored, Clip: new(2.0), HasModel: true, Method: decision.Switch}, {Plan: scored, Clip: new(2.0), HasModel: true, Method: decision.Shrinkage},
		{Context: site, Plan: table("x", 0.5, 0)}, {Context: site, Plan: table("y", 0.5, 0)}, {Context: site, Plan: table("x", 0.6, 0)},
		{Context: site, Plan: table("x", 0.5, 0.1)}, {Context: site, Plan: table("x", 0.5, 0.1, "c")},
		{Context: site, Plan: scored, Baseline: table("x", 0.5, 0)}, {Context: site, Plan: table("x", 0.5, 0), Baseline: scored},
	}
	for i, p := range problems {
		tally := sum(t, p, decision.Rows{})
		for _, other := range problems[:i] {
			_, under := tally.Under(other)
			_, join := tally.Join(sum(t, other, decision.Rows{}))
			_, decode := decision.DecodeTally(other, encode(t, tally))
			for _, err := range []error{under, join, decode} {
				if p.Key() == other.Key() || !errors.Is(err, decision.ErrOtherProblem) {
					t.Errorf("%+v passes for %+v: %v", p, other, err)
				}
			}
		}
	}
}

func TestBytesIsAboutATallysMemory(t *testing.T) {
	for _, plan := range []decision.Plan{decision.Scored{}, decision.Table{Entries: []decision.Entry{{Action: "a"}}}} {
		rows := bandit(60_000, 1, 0.5, 0.5)
		for i := range rows {
			rows[i].Context = []string{fmt.Sprint("site-", i%20_000)}
		}
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		tally := sum(t, decision.Problem{Plan: plan, Context: []string{"site"}}, rows)
		runtime.GC()
		runtime.ReadMemStats(&after)
		expect(t, "Bytes over the memory held", float64(tally.Bytes())/float64(after.HeapAlloc-before.HeapAlloc), 1, 0.3)
		runtime.KeepAlive(rows)
	}
}

func TestAWeightThatLeavesAFloatsRangeComesBack(t *testing.T) {
	p := anySize(decision.IPS)
	p.Discount = new(0.5)
	// The weight falls to 2⁻²⁰⁰⁰, and then rises to 4.
	long := slices.Concat(times(2000, event(0, 0.5, 0.25)), times(2002, event(0, 0.5, 1)))
	for i := range long {
		long[i].Continues = i > 0
	}
	expect(t, "the largest weight", evaluate(t, p, long).Certificate.Weights.Max, 4, 0)
}

// A blockLog gives one block.
type blockLog struct {
	decision.Rows
	block rowblock.Block
}

func (l blockLog) ScanBlocks(_ context.Context, _ bool, visit func(*rowblock.Block) error) error {
	return visit(&l.block)
}

func TestABlockWhoseColumnsDoNotFitIsAnError(t *testing.T) {
	for what, change := range map[string]func(*rowblock.Block){
		"nothing":           func(*rowblock.Block) {},
		"no scores":         func(b *rowblock.Block) { b.Scores[0] = nil },
		"few marks":         func(b *rowblock.Block) { b.Marks = []rowblock.Mark{0} },
		"many rewards":      func(b *rowblock.Block) { b.Rewards = []float64{1, 1, 1} },
		"an unknown number": func(b *rowblock.Block) { b.Labelled, b.Labels = []int32{0, 1}, []rowblock.Labels{{}} },
	} {
		halves := []float64{0.5, 0.5}
		log := blockLog{block: rowblock.Block{Lines: []int64{1, 2}, Rewards: halves, Propensities: halves, Scores: [2][]float64{halves}}}
		change(&log.block)
		if _, err := decision.Sum(t.Context(), anySize(decision.IPS), log); (err == nil) != (what == "nothing") {
			t.Errorf("with %s: %v", what, err)
		}
	}
}

func TestContextsThatTieAreListedAlikeHoweverTheLogIsCut(t *testing.T) {
	// Each context has the same weights, in another order.
	random, p := rand.New(rand.NewPCG(1, 4)), decision.Problem{Plan: decision.Scored{}, Context: []string{"site"}}
	var rows decision.Rows
	for site := range 50 {
		rows = append(rows, inContext(fmt.Sprint(site), times(5, event(1, 0.3, 0.1), event(0, 0.7, 0.9), event(0, 0.7, 0.9)))...)
	}
	random.Shuffle(len(rows), reflect.Swapper(rows))
	want := evaluate(t, p, rows).Certificate
	for range 10 {
		got, err := joined(t, random, p, cut(random, rows)).Evaluate(t.Context())
		if d := differs("certificate", reflect.ValueOf(got.Certificate), reflect.ValueOf(want)); d != "" || err != nil {
			t.Fatal(d, err)
		}
	}
}
