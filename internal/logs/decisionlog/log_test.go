package decisionlog

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

func TestLabelsSurviveAlikeHintsAndBeingForgotten(t *testing.T) {
	// The contexts differ only in bytes that the hint does not read, and fill the labelEncoder's memory.
	random, padding := rand.New(rand.NewPCG(1, 0)), strings.Repeat("x", 1000)
	var (
		text strings.Builder
		rows decision.Rows
	)
	text.WriteString("reward,propensity,action,site,keep\n")
	for i := range 24_000 {
		site := fmt.Sprintf("s%04d%s", random.IntN(1+9999*(i%4)/3), padding)
		r := decision.Row{Time: int64(i + 2), Reward: float64(random.IntN(5)), Propensity: 0.5, Action: []string{"a", "b"}[random.IntN(2)], Context: []string{site}}
		keep := random.IntN(10) > 0
		if fmt.Fprintf(&text, "%g,0.5,%s,%s,%t\n", r.Reward, r.Action, site, keep); keep {
			rows = append(rows, r)
		}
	}
	p := decision.Problem{Context: []string{"site"}, Plan: decision.Table{Epsilon: 0.5, Entries: []decision.Entry{
		{When: map[string]string{"site": "s0000" + padding}, Action: "a"}, {Action: "b"},
	}}}
	want, err := decision.Evaluate(t.Context(), p, rows)
	if err != nil || want.Estimate == nil {
		t.Fatal(want.Certificate.Refusal, err)
	}
	log := New(objects.Bytes("log.csv", []byte(text.String())),
		Columns{Reward: "reward", Context: p.Context, Where: map[string][]string{"keep": {"true"}}})
	if got, err := decision.Evaluate(t.Context(), p, log); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v, want %+v", got.Estimate, err, want.Estimate)
	}
	relabelled := 0
	err = log.ScanBlocks(t.Context(), true, func(b *rowblock.Block) error {
		if b.Relabelled {
			relabelled++
		}
		return nil
	})
	if err != nil || relabelled == 0 {
		t.Errorf("relabelled %d times: %v", relabelled, err)
	}
}

func TestTheFirstFaultyDecisionIsNamed(t *testing.T) {
	const sound = "2027-01-01T00:00:00Z,1,0.5,0.5,a|b,yes"
	faults := map[string]string{
		"propensity": "2027-01-01T00:00:00Z,1,0,0.5,a|b,yes",
		"score":      "2027-01-01T00:00:00Z,1,0.5,7,a|b,yes",
		"reward":     "2027-01-01T00:00:00Z,,0.5,0.5,a|b,yes",
		"permitted":  "2027-01-01T00:00:00Z,1,0.5,0.5,|,yes",
		"done":       "2027-01-01T00:00:00Z,1,0.5,0.5,a|b,soon",
	}
	for column, first := range faults {
		for _, second := range faults {
			lines := []string{"time,reward,propensity,score,permitted,done", sound, first, sound, second, ""}
			_, err := New(objects.Bytes("log.csv", []byte(strings.Join(lines, "\n"))),
				Columns{Reward: "reward", Permitted: "permitted", Scores: [2]Score{{Column: "score"}}},
			).Read(t.Context(), func(log decision.Log) error {
				_, err := decision.Sum(t.Context(), decision.Problem{Plan: decision.Scored{}}, log)
				return err
			})
			if got, ok := errors.AsType[*objects.InputError](err); !ok || got.Row != 3 || got.Column != column {
				t.Errorf("%q above %q: %v", first, second, err)
			}
		}
	}
}

const benchmarkRows = 4096

// BenchmarkDecisions times all that follows the parsing of a format.
func BenchmarkDecisions(b *testing.B) {
	plan := decision.Table{Epsilon: 0.5, Entries: []decision.Entry{{Action: "small"}}, Actions: []string{"large"}}
	for _, c := range []struct {
		name, unit, episode, action, context string
	}{{name: "scored"}, {name: "units", unit: "unit"}, {name: "episodes", episode: "episode"}, {name: "table", action: "action", context: "site"}} {
		b.Run(c.name, func(b *testing.B) {
			p, columns := decision.Problem{Plan: decision.Scored{}}, Columns{}
			s := table.Shape{Width: 6, Numbers: []string{"reward", "propensity", "score", "", "", ""}, Texts: []string{c.action, "", "", "", ""}, Unit: c.unit, Episode: c.episode}
			if c.context != "" {
				s.Texts, p.Plan, p.Context, columns.Context = append(s.Texts, c.context), plan, []string{c.context}, []string{c.context}
			}
			random, log := rand.New(rand.NewPCG(1, 0)), &repeatedBatch{Log: New(objects.Bytes("log.csv", nil), columns), shape: s, times: b.N/benchmarkRows + 1}
			if _, err := log.List(b.Context()); err != nil {
				b.Fatal(err)
			}
			for i := range benchmarkRows {
				log.batch.Rows = append(log.batch.Rows, table.Row{Unit: fmt.Sprint("user-", random.IntN(1000))[:min(len(c.unit), 1)*6], Episode: uint64(i / 16)})
				log.batch.Values = append(log.batch.Values, random.Float64(), 0.5, 0.25+0.5*float64(random.IntN(2)), 0, 0, 0)
				texts := []string{[]string{"small", "large"}[random.IntN(2)], "", "", "", "", fmt.Sprint("site-", random.IntN(100))}
				log.batch.Texts = append(log.batch.Texts, texts[:len(s.Texts)]...)
			}
			if _, err := decision.Sum(b.Context(), p, log); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// A repeatedBatch is a log of one batch, many times over.
type repeatedBatch struct {
	*Log
	shape table.Shape
	batch table.Batch
	times int
}

func (r *repeatedBatch) ScanBlocks(_ context.Context, actions bool, visit func(*rowblock.Block) error) error {
	d := &decoder{settling: func() float64 { return 0 }, log: r.Log, actions: actions, visit: visit}
	d.Begin(r.shape)
	for range r.times {
		d.episodes = newEpisodes(r.shape)
		if err := d.Write(r.batch); err != nil {
			return err
		}
	}
	return nil
}
