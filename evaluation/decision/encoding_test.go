package decision

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// encodedSums are those of episodes of two steps, for a table and a scored baseline.
func encodedSums(t *testing.T, units ...string) (Problem, []byte) {
	t.Helper()
	p := Problem{Context: []string{"site"}, MinEffective: new(0.0), Baseline: Scored{},
		Plan: Table{Entries: []Entry{{Probabilities: map[string]float64{"a": 0.5, "b": 0.5}}}}}
	var rows Rows
	for i := range 24 {
		rows = append(rows, Row{Reward: float64(i), Propensity: 0.5, Scores: [2]float64{0, 0.5}, Continues: i%2 == 1,
			Action: "ab"[i%2:][:1], Context: []string{"xyz"[i%3:][:1]}, Unit: units[i/2%len(units)]})
	}
	tally, err := Sum(t.Context(), p, rows)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := tally.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return p, encoded
}

func TestSumsOfTheWrongShapeAreRefused(t *testing.T) {
	p, encoded := encodedSums(t, "")
	for what, damage := range map[string]func(*record, *totals){
		"nothing":              func(*record, *totals) {},
		"no sums":              func(r *record, _ *totals) { *r = record{Key: r.Key} },
		"no baseline":          func(_ *record, s *totals) { s.Sides = s.Sides[:1] },
		"no stages":            func(_ *record, s *totals) { s.Sides[0].Stages = nil },
		"a stage less":         func(_ *record, s *totals) { s.Sides[1].Stages = s.Sides[1].Stages[:1] },
		"no histogram":         func(_ *record, s *totals) { s.Sides[1].Histogram = nil },
		"no rewards":           func(_ *record, s *totals) { s.PlanRoom = room{} },
		"more episodes":        func(_ *record, s *totals) { s.Episodes++ },
		"a negative count":     func(_ *record, s *totals) { s.LeftOut.PendingRows = -1 },
		"a group less":         func(_ *record, s *totals) { s.Groups.Stretches = s.Groups.Stretches[1:] },
		"an empty group":       func(_ *record, s *totals) { s.Groups.Stretches = append(s.Groups.Stretches, nil) },
		"a short group":        func(_ *record, s *totals) { s.Groups.Stretches[0] = s.Groups.Stretches[0][:5] },
		"a long group":         func(_ *record, s *totals) { s.Groups.Stretches[0].reach(episodeTerms + 6*stageTerms) },
		"no number of rows":    func(_ *record, s *totals) { s.Groups.Stretches[0][episodeCount] = math.NaN() },
		"an unknown unit":      func(_ *record, s *totals) { s.Groups.Unit = unitGroups },
		"few groups of units":  func(_ *record, s *totals) { s.Groups.ByUnit, s.Groups.Stretches = s.Groups.Stretches, nil },
		"a context less":       func(r *record, _ *totals) { r.Sightings[1] = r.Sightings[1][1:] },
		"no baseline contexts": func(r *record, _ *totals) { r.Sightings = r.Sightings[:1] },
		"a wider context":      func(r *record, _ *totals) { r.Sightings[0][0].Labels.Context = []string{"x", "y"} },
		"no action":            func(r *record, _ *totals) { r.Sightings[0][0].Labels.Action = "" },
		"no mean weight":       func(r *record, _ *totals) { r.Sightings[0][0].Coverage.Weights = math.NaN() },
	} {
		var (
			r       record
			damaged bytes.Buffer
		)
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&r); err != nil {
			t.Fatal(err)
		}
		damage(&r, &r.Totals)
		if err := gob.NewEncoder(&damaged).Encode(r); err != nil {
			t.Fatal(err)
		}
		if _, err := DecodeTally(p, damaged.Bytes()); (err == nil) != (what == "nothing") || err != nil && !strings.Contains(err.Error(), "damaged") {
			t.Errorf("with %s: %v", what, err)
		}
	}
}

func TestDamagedBytesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, units := range [][]string{{""}, {"u", "v", "w"}} {
		p, encoded := encodedSums(t, units...)
		for range 1000 {
			if _, err := DecodeTally(p, encoded[:random.IntN(len(encoded))]); err == nil {
				t.Fatal("sums that are cut short were taken")
			}
			damaged := slices.Clone(encoded)
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
			tally, err := DecodeTally(p, damaged)
			if err != nil {
				continue
			}
			if tally, err = tally.Join(tally); err == nil {
				_, err = tally.Evaluate(t.Context())
			}
			if err != nil {
				t.Errorf("sums were taken that cannot be used: %v", err)
			}
		}
	}
}

func TestEachStageBeginsAtItsFirstStep(t *testing.T) {
	for step := range MaxSteps {
		if stage, first := stageOf(step); first != (firstStepOf(stage) == step) {
			t.Fatalf("step %d is in stage %d, which begins at %d", step, stage, firstStepOf(stage))
		}
	}
}
