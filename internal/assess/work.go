package assess

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
)

// Work does one shard of an order's content. What is wrong with the logs is in the payload, for
// the evaluation to report.
func Work(ctx context.Context, site Site, content []byte, shard int) (payload []byte, err error) {
	var o order
	if err := json.Unmarshal(content, &o); err != nil {
		return nil, fmt.Errorf("the order cannot be read: %w", err)
	}
	if o.Plan == nil || o.Evaluation.Logs == nil || shard < 0 || shard >= max(1, len(o.Shares)) {
		return nil, fmt.Errorf("the order has no work for shard %d", shard)
	}
	j := &Job{
		evaluation: &v1alpha1.PlanEvaluation{Spec: o.Evaluation}, store: site,
		referents: v1alpha1.Referents{Plant: o.Plant, Plan: o.Plan, Logger: o.Logger, Baseline: o.Baseline},
	}
	j.locateLogs()
	working, hangUp := context.WithCancel(ctx)
	defer hangUp()
	a, err := j.work(working, &o, shard)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		a = answer{Fault: faultOf(err)}
	}
	return encoded(&a)
}

func (j *Job) work(ctx context.Context, o *order, shard int) (a answer, err error) {
	if j, err = j.connect(ctx); err != nil {
		return a, err
	}
	s := j.study()
	defer s.Close()
	if o.Shares == nil {
		if a.Survey, err = surveyed(ctx, s, j.source.Name, o.Known, firstFew); err == nil && a.Survey.Head != nil {
			a.Head, err = encoded(a.Survey.Head)
			a.Survey.Head = nil
		}
		return a, err
	}
	h, err := decoded[head](o.Head)
	if err != nil {
		return a, err
	}
	how, err := s.summing(ctx, h, o.Brief)
	if err != nil {
		return a, err
	}
	if a.Part, err = how.read(ctx, nil, &o.deal, shard); err != nil {
		return a, err
	}
	read := a.Part.stock()
	read.Entries, err = s.Measure(ctx, o.Earlier, read.Entries)
	return a, err
}
