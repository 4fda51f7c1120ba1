package evaluation_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/plangate/plangate/evaluation"
)

func TestOnlyAnIntervalBelowTheTolerancePasses(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		difference evaluation.Interval
		want       evaluation.Verdict
	}{
		{evaluation.Interval{Value: 0, Lower: -inf, Upper: 0.9}, evaluation.Favourable},
		{evaluation.Interval{Value: 0, Lower: -1, Upper: 1}, evaluation.Inconclusive},
		{evaluation.Interval{Value: 2, Lower: 1.1, Upper: inf}, evaluation.Unfavourable},
		{evaluation.Interval{Value: nan, Lower: -2, Upper: -1}, evaluation.Inconclusive},
		{evaluation.Interval{Value: -2, Lower: nan, Upper: -1}, evaluation.Inconclusive},
		{evaluation.Around(-5, nan), evaluation.Inconclusive},
	} {
		if got := evaluation.Decide(c.difference, 1); got != c.want {
			t.Errorf("%+v is %s, want %s", c.difference, got, c.want)
		}
	}
}

func TestGroupsDoNotDependOnTheOrderOfArrival(t *testing.T) {
	fill := func(keys []int) []evaluation.Sums {
		groups := evaluation.Groups{Limit: 80}
		for _, key := range keys {
			groups.Add(int64(key-300), evaluation.Sums{{1, float64(key)}})
		}
		return groups.List()
	}
	random := rand.New(rand.NewPCG(1, 1))
	a, b := fill(random.Perm(1000)), fill(random.Perm(1000))
	if !reflect.DeepEqual(a, b) || len(a) <= 40 || len(a) > 80 || evaluation.Total(a)[0][0] != 1000 {
		t.Errorf("%v\n%v", a, b)
	}
}

func mean(s evaluation.Sums) (plan, baseline float64) { return s[0][1] / s[0][0], 0 }

func TestTheJackknifeOfAMeanIsStudentsInterval(t *testing.T) {
	values := []float64{3, 1, 4, 1, 5, 9, 2, 6, 5, 3}
	j := evaluation.Jackknife{Level: evaluation.Level{Confidence: 0.95}}
	for _, v := range values {
		j.Groups = append(j.Groups, evaluation.Sums{{1, v}})
	}
	got, err := j.Compare(t.Context(), mean)
	standardError := stat.StdDev(values, nil) / math.Sqrt(10)
	if err != nil || math.Abs(got.DifferenceError-standardError) > 1e-12 || got.Difference.Upper < 3.9+2.262*standardError {
		t.Errorf("%+v, %v", got, err)
	}
	for _, j.Concurrent = range []bool{false, true} {
		if again, _ := j.Compare(t.Context(), mean); again != got {
			t.Errorf("got %+v, and then %+v", got, again)
		}
		for _, left := range []float64{9, 2} {
			c, _ := j.Compare(t.Context(), func(s evaluation.Sums) (float64, float64) {
				if s[0][1] == 39-left {
					return math.NaN(), 0
				}
				return mean(s)
			})
			if c.Bounded() {
				t.Errorf("a replicate without a value leaves %+v", c.Difference)
			}
		}
	}
}

func TestAGrowingLogsLevelHoldsOverAllLooks(t *testing.T) {
	const runs, looks, rows = 2000, 200, 100
	random, crossed := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for _, growing := range []bool{false, true} {
		var bounds []float64
		for look := 1; look <= looks; look++ {
			level := evaluation.Level{Confidence: 0.95}
			if growing {
				level.Growing = look * rows
			}
			bounds = append(bounds, level.Quantile(math.Inf(1))*math.Sqrt(float64(look)))
		}
		for range runs {
			sum := 0.0
			for _, bound := range bounds {
				if sum += random.NormFloat64(); sum > bound {
					crossed[growing]++
					break
				}
			}
		}
	}
	if crossed[true] > runs*25/1000 || crossed[false] < runs/10 {
		t.Errorf("of %d runs, %d crossed the growing log's bound and %d the fixed one", runs, crossed[true], crossed[false])
	}
}
