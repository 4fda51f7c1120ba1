package assess

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
)

// ditheredRuns logs level, dither and valve in runs of 50 rows, whose last has only a level.
func ditheredRuns(rows int) (lines []string) {
	random, level := rand.New(rand.NewPCG(3, 4)), 0.0
	for i := range rows {
		dither := random.NormFloat64()
		valve, acted := dither-0.2*level+0.3*random.NormFloat64(), ","
		if i%50 < 49 {
			acted = fmt.Sprintf("%.5f,%.5f", dither, valve)
		}
		lines = append(lines, fmt.Sprintf("%d,%d,%.5f,%s\n", i, i/50, level, acted))
		level = 0.8*level + 0.5*valve + 0.5*random.NormFloat64()
	}
	return lines
}

func TestEveryWayOfReadingFindsTheDither(t *testing.T) {
	const rows = 30000
	for column, named := range map[string]v1alpha1.LogColumns{
		"valve_dither": {},
		"Valve Dither": {},
		"noise":        {Dither: map[string]v1alpha1.ColumnName{"valve": "noise"}},
		"kick":         {Rename: map[string]v1alpha1.ColumnName{"valve_dither": "kick"}},
	} {
		b := newBucket(t)
		b.e.Spec.LoggerRef, b.e.Spec.Logs.Columns = nil, named
		lines := ditheredRuns(rows)
		b.cut("time,episode,level,"+column+",valve", lines, []int{12000, 20025})
		want := b.run(t, nil, 0)
		if want.Err != nil || want.Status.Inputs.Logs.RowsKept != rows {
			t.Fatalf("%s: %s\n%+v", column, want.Finding, want.Status.Inputs)
		}
		cache := newCache()
		for _, workers := range []int{0, 0, 3} {
			wantSame(t, b.run(t, cache, workers), want)
		}
		wantSame(t, b.run(t, nil, 3), want)

		b.files["part-2.csv"] += "30000,600,1,much,1\n"
		for _, workers := range []int{0, 3} {
			if r := b.run(t, cache, workers); r.Err == nil || !strings.Contains(r.Err.Error(), column) {
				t.Errorf("%s is not read by %d workers: %s", column, workers, r.Finding)
			}
		}
	}
}

func TestADitherThatCannotBeReadIsAnError(t *testing.T) {
	for says, spoil := range map[string]func(*bucket){
		`has the key "tap", which is no action of PlantModel tank`: func(b *bucket) {
			b.e.Spec.Logs.Columns.Dither = map[string]v1alpha1.ColumnName{"tap": "other"}
		},
		"every file must have the dither of valve": func(b *bucket) {
			b.e.Spec.Logs.Columns.Dither = map[string]v1alpha1.ColumnName{"valve": "noise"}
		},
		"give every file of a log the same columns": func(b *bucket) {
			b.files["part-1.csv"] = strings.Replace(b.files["part-1.csv"], "other", "valve_dither", 1)
		},
	} {
		b := newBucket(t)
		b.cut("time,episode,level,other,valve", ditheredRuns(30000), []int{20000})
		spoil(b)
		for _, workers := range []int{0, 2} {
			j, err := Resolve(t.Context(), b, b.e)
			if err == nil && workers > 0 {
				j = j.WithExecutor(b, workers)
			}
			if err == nil {
				err = j.Run(t.Context()).Err
			}
			if err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("with %d workers: %v, want %q", workers, err, says)
			}
		}
	}
}

func TestEveryWayOfReadingNamesTheSameOutliers(t *testing.T) {
	b := newBucket(t)
	b.e.Spec.LoggerRef = nil
	lines := ditheredRuns(30000)
	for _, i := range []int{60, 20010} {
		lines[i] = fmt.Sprintf("%d,%d,-70,0,0\n", i, i/50)
	}
	b.cut("time,episode,level,valve_dither,valve", lines, []int{12000, 20000})
	for _, r := range []Report{b.run(t, nil, 0), b.run(t, newCache(), 0), b.run(t, nil, 3)} {
		if checks := fmt.Sprint(r.Status.Checks); !strings.Contains(checks, "row 62 of part-0.csv and row 12 of part-2.csv") {
			t.Error(r.Finding, checks)
		}
	}
}
