package logs

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/evaluation/decision"
)

// A decoder is the drain that makes decisions of rows.
type decoder struct {
	log   *Decisions
	visit func([]decision.Row) error

	shape    shape
	episodes episodes
	lists    lists
	scorers  [2]string
	settled  float64
	// known has a vocabulary for each text.
	known []vocabulary

	out  []decision.Row
	kept int64
}

func (d *decoder) begin(s shape) {
	d.shape, d.log.shape, d.episodes, d.settled = s, s, newEpisodes(s), d.log.settled()
	for i, score := range d.log.columns.Scores {
		d.scorers[i] = Label(score.ByValue)
	}
	d.known = make([]vocabulary, contextAt)
	d.known[actionAt] = newVocabulary(d.log.columns.Actions)
	for _, column := range d.log.columns.Context {
		d.known = append(d.known, newVocabulary(d.log.columns.Values[column]))
	}
}

func (d *decoder) take(b batch) error {
	d.out = d.out[:0]
	width, texts := d.shape.width, len(d.shape.texts)
	for i, r := range b.rows {
		continues, err := d.episodes.next(r)
		if err == nil && r.content != filtered {
			err = d.decode(r, continues, b.values[i*width:][:width], b.texts[i*texts:][:texts:texts])
		}
		if err != nil {
			return err
		}
	}
	if d.kept += int64(len(d.out)); len(d.out) == 0 {
		return nil
	}
	return d.visit(d.out)
}

func (d *decoder) decode(r row, continues bool, numbers []float64, texts []string) (err error) {
	out := decision.Row{
		Line: r.line, Unit: r.unit, Continues: continues,
		Reward: numbers[rewardAt], Propensity: numbers[propensityAt],
		Scores:      [2]float64{numbers[planScoreAt], numbers[baselineScoreAt]},
		ModelReward: numbers[modelRewardAt], ModelValue: numbers[modelValueAt],
		Action: texts[actionAt], Context: texts[contextAt:],
	}
	for i, known := range d.known {
		if label, ok := known.misspelt(texts[i]); ok {
			return d.fault(r, d.shape.texts[i], fmt.Sprintf(
				"is %s, where the plan's table has %s; spell them alike or, if they really differ, name both in the plan", quote(texts[i]), quote(label)))
		}
	}
	for i, want := range d.scorers {
		if have := texts[planScorerAt+i]; have != want {
			return d.fault(r, d.shape.texts[planScorerAt+i], fmt.Sprintf(
				"is %s, and the Plan's decision.scoredBy needs %s, so column %s holds another plan's probability; score the log with this plan",
				quote(have), quote(want), quote(d.shape.numbers[planScoreAt+i])))
		}
	}
	if column := d.shape.texts[permittedAt]; column != "" {
		if out.Permitted = d.lists.parse(texts[permittedAt]); len(out.Permitted) == 0 {
			return d.fault(r, column, quote(texts[permittedAt])+` is not a list of actions; write a|b, a;b, a,b or the JSON array ["a","b"]`)
		}
	}
	if column := d.shape.texts[doneAt]; column != "" {
		done, ok := parseDone(texts[doneAt])
		if !ok {
			return d.fault(r, column, quote(texts[doneAt])+" does not say whether the episode is done; write true, false, 1, 0, yes or no")
		}
		out.Unfinished = !done
	}
	if out.Pending, err = d.pending(r); err == nil {
		d.out = append(d.out, out)
	}
	return err
}

// parseDone takes an empty cell for an episode that is not known to be done.
func parseDone(cell string) (done, ok bool) {
	switch {
	case cell == "1" || strings.EqualFold(cell, "true") || strings.EqualFold(cell, "yes"):
		return true, true
	default:
		return false, cell == "" || cell == "0" || strings.EqualFold(cell, "false") || strings.EqualFold(cell, "no")
	}
}

func (d *decoder) pending(r row) (bool, error) {
	switch {
	case d.log.columns.SettleAfter == 0:
		return false, nil
	case d.shape.time == "":
		return false, &InputError{Source: d.shape.source,
			Problem: "has no time column, and reward.settleAfter needs each row's age; name one in logs.columns.time"}
	case r.time < earliestDate:
		return false, d.fault(r, d.shape.time, fmt.Sprintf(
			"is %g, which is not a date, and reward.settleAfter needs each row's age; write 2027-01-31T09:30:00Z or Unix time", r.time))
	default:
		return r.time/perSecond(r.time) > d.settled, nil
	}
}

func (d *decoder) fault(r row, column, problem string) error {
	return &InputError{Source: d.shape.source, Row: r.line, Column: column, Problem: problem}
}

func (d *decoder) finish(unplaced Skipped) (Summary, error) {
	if unplaced.Unfinished > 0 && d.log.Unmarked() {
		return Summary{}, &InputError{Source: d.shape.source, Empty: true, Problem: "has no line end after its last row, which may be cut short, " +
			"and without that row its episode would seem to have ended; end the file with a newline, or add a column done"}
	}
	return Summary{Read: d.kept + unplaced.Total(), Kept: d.kept, Skipped: unplaced}, nil
}
