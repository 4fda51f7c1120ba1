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
	// unlockHead lets others survey the log. The run that has read the head calls it only once it has locked
	// the sums: it has the log's first bytes, which a run that overtook it would have to fetch again.
	unlockHead func()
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
	r, err = g.evaluate(ctx)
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

func (g *gathering) evaluate(ctx context.Context) (_ Report, err error) {
	if g.key, err = g.keyOf(); err != nil {
		return Report{}, err
	}
	var k *kept
	if k, g.unlockHead, err = g.job.shelf.lock(ctx, g.key); err != nil {
		return Report{}, err
	}
	defer g.unlockHead()
	if err := g.survey(ctx, k); err != nil {
		return Report{}, err
	}
	return g.study.evaluateParts(ctx, g)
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
		URL               v1alpha1.Digest // The source's name leaves out the query.
		Secret            *v1alpha1.Reference
		Workers           *v1alpha1.Workers
		Columns           json.RawMessage
	}{e.Namespace, g.job.source.Name, v1alpha1.DigestOf([]byte(e.Spec.Logs.URL)), e.Spec.SecretRef(), e.Spec.Workers, columns})
	return string(key), err
}

// survey lists the log's objects, which every run does with its own credentials, and finds its head in k.
func (g *gathering) survey(ctx context.Context, k *kept) (err error) {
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
	if found.Head == nil {
		g.unlockHead()
	}
	return nil
}
