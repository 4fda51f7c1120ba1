package assess

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
)

// parted is the side of a study that evaluates from the sums of a log's parts.
type parted interface {
	// summable reports whether its method can.
	summable() bool
	// columns is what it reads of the log, as JSON.
	columns() ([]byte, error)
	head(ctx context.Context, from []logs.Entry) (*head, error)
	// summing is the one that a brief describes.
	summing(ctx context.Context, h *head, b brief) (summing, error)
	evaluateParts(ctx context.Context, g *gathering) (Report, error)
}

// A gathering gets one run the sums of its log: from the shelf, and for the rest from the log or the crew.
type gathering struct {
	job   *Job
	study study
	// earlier is the last look's, or zero.
	earlier logs.Extent

	key    string
	source string
	taken  time.Time
	listed []logs.Entry
	start  *start
	// last is the sums that were last handed out. alone says that the crew could not share them.
	last  *account
	alone bool
}

// gathers reports whether the run goes by parts. Without a crew, that pays only if they can be kept.
func (j *Job) gathers(ctx context.Context, s study) (bool, error) {
	if j.crew != nil && !s.summable() {
		return false, &specError{"PlanEvaluation", j.evaluation.Name, "spec.method", fmt.Sprintf(
			"is %s, which weighs each row by what the whole log shows, so workers cannot share it: use Auto, Model or FQE, or remove spec.workers", j.evaluation.Spec.Method)}
	}
	if j.crew != nil || j.shelf == nil || !s.summable() {
		return j.crew != nil, nil
	}
	listed, err := s.List(ctx)
	return slices.ContainsFunc(listed, func(e logs.Entry) bool { return e.Stamp != "" }), err
}

// gather is read, by parts.
func (j *Job) gather(ctx context.Context, s study, earlier *logs.Extent) (r Report, now logs.Extent, err error) {
	g := &gathering{job: j, study: s}
	if earlier != nil {
		g.earlier = *earlier
	}
	if err = g.survey(ctx); err == nil {
		r, err = s.evaluateParts(ctx, g)
	}
	if g.alone {
		r.warn("The log's files overlap, or have too many units for their rows, so one worker read them all. Give each file the next stretch of time, or units of its own.")
	}
	switch {
	case earlier == nil:
	case err == nil:
		now, err = g.extent(ctx)
	case j.crew == nil && (is[*logs.InputError](err) || lacksRows(err)):
		// That the log was rewritten says more than what is now wrong with it.
		if _, rewritten := s.Extend(ctx, *earlier); is[*logs.RewrittenError](rewritten) {
			err = rewritten
		}
	}
	return r, now, err
}

func (g *gathering) extent(ctx context.Context) (_ logs.Extent, err error) {
	entries := g.last.stock.Entries
	if g.job.crew == nil {
		if entries, err = g.study.Measure(ctx, g.earlier, entries); err != nil {
			return logs.Extent{}, err
		}
	}
	return g.earlier.Grown(g.source, entries)
}

// keyOf stands for the log, its columns, and who reads it with which credentials.
func (g *gathering) keyOf() (string, error) {
	e := g.job.evaluation
	columns, err := g.study.columns()
	if err != nil {
		return "", err
	}
	key, err := json.Marshal(struct {
		Namespace, Source string
		Secret            *v1alpha1.Reference
		Workers           *v1alpha1.Workers
		Columns           json.RawMessage
	}{e.Namespace, g.job.source.Name, e.Spec.SecretRef(), e.Spec.Workers, columns})
	return string(key), err
}

// survey lists the log's objects, which every run does with its own credentials, and finds its head.
func (g *gathering) survey(ctx context.Context) (err error) {
	if g.key, err = g.keyOf(); err != nil {
		return err
	}
	return g.job.shelf.update(ctx, g.key, func(k *kept) error {
		var known *origin
		var seen []logs.Entry
		if k.start != nil {
			known, seen = &k.start.Origin, k.start.seen
		}
		var found survey
		if g.job.crew != nil {
			found, err = g.surveyByCrew(ctx, known)
		} else {
			// A head that is read without the object that grows will last.
			found, err = surveyed(ctx, g.study, g.job.source.Name, known, func(listed []logs.Entry) [][]logs.Entry {
				return [][]logs.Entry{keptFrom(seen, listed)}
			})
		}
		if err != nil {
			return err
		}
		if found.Head != nil {
			k.start = &start{head: *found.Head, id: rand.Text()}
		}
		k.start.seen, k.cheap = found.Listed, k.start.Origin.Whole
		g.source, g.taken, g.listed, g.start = found.Source, found.Taken, found.Listed, k.start
		return nil
	})
}

// sums returns those of the listed objects, and reads only the objects that the shelf lacks.
func (g *gathering) sums(ctx context.Context, how summing) (*account, error) {
	err := g.job.shelf.update(ctx, g.key+" sums "+how.key(), func(k *kept) (err error) {
		if k.by != g.start.id {
			*k = kept{by: g.start.id, cheap: g.start.Origin.Whole, last: k.last}
		}
		err = g.bringUp(ctx, how, k)
		if tangled(err) {
			k.base, g.alone = nil, g.job.crew != nil && g.job.shards > 1
			k.whole, err = g.extend(ctx, how, nil, g.listed, 1)
		}
		if g.last = k.whole; err == nil {
			k.last = k.whole.stock
		}
		return err
	})
	return g.last, err
}

// bringUp makes the sums that are kept those of the listed objects.
func (g *gathering) bringUp(ctx context.Context, how summing, k *kept) (err error) {
	if g.extends(k.whole) {
		if len(k.whole.stock.Entries) == len(g.listed) {
			return nil
		}
		k.base = k.whole
	} else if err := g.rebase(ctx, how, k); err != nil {
		return err
	}
	k.whole, err = g.extend(ctx, how, k.base, changedFrom(k.base.entries(), g.listed), g.job.shards)
	return err
}

// rebase moves into the base the objects that have stayed as they were while others changed, so
// that they need not be read a third time.
func (g *gathering) rebase(ctx context.Context, how summing, k *kept) error {
	if !g.extends(k.base) {
		k.base = nil
	}
	if k.cheap {
		return nil
	}
	rest, known := changedFrom(k.base.entries(), g.listed), k.last.Entries
	steady := keptFrom(known, rest)
	if first := slices.IndexFunc(rest, func(e logs.Entry) bool { return !among(e, known) }); first >= 0 && !k.last.Timed() {
		steady = rest[:first]
	}
	base, err := g.extend(ctx, how, k.base, steady, g.job.shards)
	if err == nil && g.extends(base) {
		k.base = base
	}
	return err
}

// extends reports whether the log is the objects of an account and some that follow them.
func (g *gathering) extends(a *account) bool {
	if a == nil || !unchanged(a.stock.Entries, g.listed) || g.job.crew != nil && len(g.earlier.Unmeasured(a.stock.Entries)) > 0 {
		return false
	}
	return a.stock.Timed() || unchanged(a.stock.Entries, g.listed[:len(a.stock.Entries)])
}
