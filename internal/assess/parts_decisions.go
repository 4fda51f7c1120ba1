package assess

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
)

func (decisionStudy) summable() bool { return true }

func (s decisionStudy) columns() ([]byte, error) {
	c := s.job.decisionColumns()
	slices.Sort(c.Actions)
	return json.Marshal(c)
}

// head is empty, and always holds: no decision's sums depend on other episodes.
func (decisionStudy) head(context.Context, []logs.Entry) (*head, error) { return &head{}, nil }

func (s decisionStudy) evaluateParts(ctx context.Context, g *gathering) (Report, error) {
	p, settled := s.job.decisionProblem(), s.Settled(g.taken, g.listed)
	if err := p.Validate(); err != nil {
		return Report{}, err
	}
	sums, err := g.sums(ctx, decisionSumming{s.Decisions, p, settled})
	if err != nil {
		return Report{}, err
	}
	var whole *decision.Tally
	read, err := s.ReadHeld(sums.episodes, g.source, settled, func(log decision.Log) error {
		held, err := decision.Sum(ctx, p, log)
		if err != nil {
			return err
		}
		if whole, err = sums.decisions.Under(p); err == nil {
			whole, err = whole.Join(held)
		}
		return err
	})
	if err != nil {
		return Report{}, err
	}
	result, err := whole.Evaluate(ctx)
	if err != nil {
		return Report{}, err
	}
	return s.report(result, read), nil
}

func (s decisionStudy) summing(_ context.Context, _ *head, b brief) (summing, error) {
	return decisionSumming{s.Decisions, s.job.decisionProblem(), b.Settled}, nil
}

type decisionSumming struct {
	log     *logs.Decisions
	problem decision.Problem
	settled float64
}

func (s decisionSumming) key() string { return s.problem.Key() }

func (s decisionSumming) brief() brief { return brief{Settled: s.settled} }

func (s decisionSumming) read(ctx context.Context, _ *account, d *deal, i int) (p part, err error) {
	from := logs.DecisionBearings{Midway: d.Shares[i].Midway, Settled: s.settled, Cut: d.Cut}
	p.Episodes, err = s.log.ReadPart(ctx, d.Shares[i].Objects, from, func(log decision.Log) error {
		tally, err := decision.Sum(ctx, s.problem, log)
		if err == nil {
			p.Decisions, err = tally.Encode()
		}
		return err
	})
	return p, err
}

func (s decisionSumming) join(before *account, p part, d *deal, _ int) (*account, bool, error) {
	tally, err := decision.DecodeTally(s.problem, p.Decisions)
	ledger := &logs.DecisionLedger{}
	if err == nil && before != nil {
		ledger = before.episodes
		tally, err = before.decisions.Join(tally)
	}
	if _, pastLimit := errors.AsType[*decision.RowError](err); pastLimit {
		err = logs.ErrTangled // One reader can say at which row.
	}
	if err != nil {
		return nil, false, err
	}
	ledger, cut, err := ledger.Join(p.Episodes)
	if err != nil {
		return nil, false, err
	}
	d.Cut = slices.Compact(slices.Sorted(slices.Values(append(d.Cut, cut...))))
	return &account{stock: ledger.Stock, size: ledger.Bytes() + tally.Bytes(), episodes: ledger, decisions: tally}, cut != nil, nil
}
