package assess

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/referents"
	"github.com/plangate/plangate/internal/shards"
	"github.com/plangate/plangate/internal/sources"
)

// maxPlanBytes bounds a Plan's spec, as JSON.
const maxPlanBytes = 1 << 20

// A Job is an evaluation with everything that it refers to.
type Job struct {
	// Digests identifies what the references led to.
	Digests v1alpha1.Digests

	evaluation *v1alpha1.PlanEvaluation
	referents  v1alpha1.Referents
	store      Site
	// source has no credentials until a run connects.
	source logs.Source
	// shelf, if set, keeps sums between runs. crew, if set, reads the logs in up to so many shards.
	shelf  *Shelf
	crew   shards.Crew
	shards int
}

// Resolve looks up what e refers to, and opens no file. Failed turns its error
// into a report.
func Resolve(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation) (*Job, error) {
	if fault := e.Undecodable; fault.Path != "" {
		return nil, &specError{"PlanEvaluation", e.Name, fault.Path, fault.Problem}
	}
	if e.Spec.Logs == nil {
		return nil, &specError{"PlanEvaluation", e.Name, "spec.logs", "is required to evaluate: set path, configMapRef, url or prometheus"}
	}
	if err := checkWindow(e); err != nil {
		return nil, err
	}
	j, err := resolve(ctx, store, e, e.Spec.Logs)
	if err == nil && e.Spec.Cost == nil && !j.referents.Plan.Decides() {
		return nil, &specError{"PlanEvaluation", e.Name, "spec.cost", "is required to evaluate: set at least one of q, r, linear and rate"}
	}
	return j, err
}

// resolve looks up e's plant and plans, and the logs unless they are nil.
func resolve(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, from *v1alpha1.Logs) (*Job, error) {
	j := &Job{evaluation: e.DeepCopy(), store: store}
	since, err := store.LiveSince(ctx, e)
	if err != nil {
		return nil, &referents.LookupError{Kind: "the RolloutGate of", Name: e.Spec.RolloutRef.Name, Err: err}
	}
	found, err := referents.Load(ctx, store, &e.Spec, since, from != nil)
	j.referents = found
	if err := cmp.Or(j.replacing(), j.checkKind(), err, checkSize(found.Plan), checkSize(found.Logger), checkSize(found.Baseline)); err != nil {
		return nil, err
	}

	j.Digests = found.Digests(&e.Spec)
	switch {
	case found.ConfigMap != nil:
		if err := j.readFrom(from.ConfigMapRef); err != nil {
			return nil, err
		}
	case from != nil:
		j.locateLogs()
	}
	return j, nil
}

func (j *Job) locateLogs() {
	if j.remote() {
		j.source = j.server(sources.Secret{})
	} else {
		j.source = j.store.Path(j.evaluation.Spec.Logs.Path)
	}
}

// checkWindow refuses the times that the schema's pattern lets through, and that no date is.
func checkWindow(e *v1alpha1.PlanEvaluation) error {
	const problem = "is not within the years 1 to 9999 in UTC: remove it to set no bound"
	outside := func(t *metav1.Time) bool { return t.UTC().Year() < 1 || t.UTC().Year() > 9999 }
	switch since, until := e.Spec.Logs.Since, e.Spec.Logs.Until; {
	case since != nil && outside(since):
		return &specError{"PlanEvaluation", e.Name, "spec.logs.since", problem}
	case until != nil && (outside(until) || until.IsZero()):
		return &specError{"PlanEvaluation", e.Name, "spec.logs.until", problem}
	default:
		return nil
	}
}

// checkSize applies the one limit of a Plan, which may be nil, that its schema cannot.
func checkSize(plan *v1alpha1.Plan) error {
	if plan == nil {
		return nil
	}
	content, err := json.Marshal(plan.Spec)
	if len(content) > maxPlanBytes {
		return &specError{"Plan", plan.Name, "spec", fmt.Sprintf(
			"takes %d bytes as JSON, and the limit is %d (1 MiB): shorten the schedule or the table, or write its numbers with fewer digits", len(content), maxPlanBytes)}
	}
	return err
}

// readFrom makes a key of the ConfigMap the source of the logs.
func (j *Job) readFrom(ref *v1alpha1.ConfigMapKeyRef) error {
	configMap := j.referents.ConfigMap
	key, content, ok := ref.In(configMap)
	if !ok {
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec.logs.configMapRef.key", fmt.Sprintf(
			"is %q, but must be one of the keys of ConfigMap %s, [%s]", key, configMap.Name, strings.Join(v1alpha1.KeysOf(configMap), ", "))}
	}
	var modified time.Time
	// The API server dates each writer's last change.
	for _, change := range configMap.ManagedFields {
		if change.Time != nil && change.Time.After(modified) {
			modified = change.Time.Time
		}
	}
	name := fmt.Sprintf("ConfigMap %s, key %s", configMap.Name, key)
	object := logs.Held(name, content, modified)
	object.Stamp = fmt.Sprint(j.Digests.ConfigMap, modified.Unix())
	j.source = logs.Of(name, object)
	return nil
}
