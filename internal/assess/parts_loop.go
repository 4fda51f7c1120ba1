package assess

import (
	"context"
	"encoding/json"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

func (s loopStudy) summable() bool { return s.job.problem().Summable() }

func (s loopStudy) columns() ([]byte, error) { return json.Marshal(s.job.columns()) }

func (s loopStudy) head(ctx context.Context, from []logs.Entry) (_ *head, err error) {
	p, h := s.job.problem(), &head{Origin: origin{Entries: from}}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	h.Clock, err = s.ReadHead(ctx, namesOf(from), func(log evaluation.Log) (err error) {
		h.Blocks, h.Origin.Whole, err = loop.ReadHead(ctx, p, log)
		return err
	})
	return h, err
}

func (s loopStudy) evaluateParts(ctx context.Context, g *gathering) (Report, error) {
	var read logs.Summary
	result, err := g.start.cache.EvaluateSums(ctx, s.job.problem(), g.start.Blocks, func(ctx context.Context, recipe *loop.Recipe) (*loop.Tally, error) {
		sums, err := g.sums(ctx, loopSumming{s.Log, recipe, g.start.Clock})
		if err != nil {
			return nil, err
		}
		read, err = sums.rows.Summary(g.source)
		return sums.loop, err
	})
	if err != nil {
		return Report{}, err
	}
	return s.report(result, read)
}

func (s loopStudy) summing(ctx context.Context, h *head, b brief) (summing, error) {
	recipe, err := loop.NewRecipe(ctx, s.job.problem(), h.Blocks, b.Histories)
	return loopSumming{s.Log, recipe, h.Clock}, err
}

type loopSumming struct {
	log    *logs.Log
	recipe *loop.Recipe
	clock  logs.Clock
}

func (s loopSumming) key() string { return s.recipe.Key() }

func (s loopSumming) brief() brief { return brief{Histories: s.recipe.Histories} }

func (s loopSumming) read(ctx context.Context, before *account, d *deal, i int) (p part, err error) {
	of := d.Shares[i]
	from := logs.Bearings{Clock: s.clock, Midway: of.Midway}
	if before != nil {
		from.Before = ledgerOf(before)
	}
	p.Rows, err = s.log.ReadPart(ctx, of.Objects, from, func(log evaluation.Log) (err error) {
		p.Loop, err = s.recipe.Sum(ctx, log, of.Midway, of.Guides)
		return err
	})
	return p, err
}

func ledgerOf(a *account) *logs.Ledger {
	if a == nil || a.rows == nil {
		return &logs.Ledger{}
	}
	return a.rows
}

func (s loopSumming) join(before *account, p part, d *deal, i int) (*account, bool, error) {
	rows, seams, err := ledgerOf(before).Join(p.Rows)
	if err != nil {
		return nil, false, err
	}
	var tally *loop.Tally
	if before != nil {
		tally = before.loop
	}
	tally, guides, err := s.recipe.Join(tally, p.Loop, seams)
	if err != nil {
		return nil, false, err
	}
	if guides != nil {
		d.Shares[i].Guides = guides
	}
	return &account{stock: rows.Stock, size: rows.Bytes() + tally.Bytes(), rows: rows, loop: tally}, guides != nil, nil
}
