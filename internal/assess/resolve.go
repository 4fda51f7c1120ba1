package assess

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
)

// A Job is an evaluation with everything that it refers to.
type Job struct {
	// Digests identifies what the references led to.
	Digests v1alpha1.Digests

	evaluation *v1alpha1.PlanEvaluation
	plant      *v1alpha1.PlantModel
	plan       *v1alpha1.Plan
	logger     *v1alpha1.Plan // nil if it is to be fitted
	source     logs.Source
}

// Resolve looks up what e refers to, and opens no file. Failed turns its error
// into a report.
func Resolve(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation) (*Job, error) {
	switch {
	case e.Spec.Logs == nil:
		return nil, &specError{"PlanEvaluation", e.Name, "spec.logs", "is required to evaluate: set path or configMapRef"}
	case e.Spec.Cost == nil:
		return nil, &specError{"PlanEvaluation", e.Name, "spec.cost", "is required to evaluate: set q, r or both"}
	}
	return resolve(ctx, store, e, e.Spec.Logs)
}

// resolve looks up e's plant and plans, and the logs unless they are nil.
func resolve(ctx context.Context, store Store, e *v1alpha1.PlanEvaluation, from *v1alpha1.Logs) (*Job, error) {
	j := &Job{evaluation: e.DeepCopy()}
	var (
		spec   = e.Spec
		lookup lookups
		err    error
	)
	j.plant, err = store.PlantModel(ctx, spec.PlantRef.Name)
	lookup.note(err, "PlantModel", spec.PlantRef.Name, "spec.plantRef")
	j.plan, err = store.Plan(ctx, spec.PlanRef.Name)
	lookup.note(err, "Plan", spec.PlanRef.Name, "spec.planRef")
	if spec.LoggerRef != nil {
		j.logger, err = store.Plan(ctx, spec.LoggerRef.Name)
		lookup.note(err, "Plan", spec.LoggerRef.Name, "spec.loggerRef")
	}
	var configMap *corev1.ConfigMap
	if from != nil && from.ConfigMapRef != nil {
		configMap, err = store.ConfigMap(ctx, from.ConfigMapRef.Name)
		lookup.note(err, "ConfigMap", from.ConfigMapRef.Name, "spec.logs.configMapRef")
	}
	if err := lookup.err(); err != nil {
		return nil, err
	}

	j.Digests = v1alpha1.Digests{Plant: j.plant.Digest(), Plan: j.plan.Digest(), Logger: j.logger.Digest()}
	switch {
	case configMap != nil:
		if err := j.readFrom(configMap, from.ConfigMapRef.Key); err != nil {
			return nil, err
		}
	case from != nil:
		j.source = store.Path(from.Path)
	}
	return j, nil
}

// readFrom makes a ConfigMap's key, or else its only one, the source of the logs.
func (j *Job) readFrom(configMap *corev1.ConfigMap, key string) error {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(configMap.Data)), maps.Keys(configMap.BinaryData))
	slices.Sort(keys)
	if key == "" && len(keys) == 1 {
		key = keys[0]
	}
	if !slices.Contains(keys, key) {
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec.logs.configMapRef.key",
			fmt.Sprintf("is %q, but must be one of the keys of ConfigMap %s, [%s]", key, configMap.Name, strings.Join(keys, ", "))}
	}
	content, binary := configMap.BinaryData[key]
	if !binary {
		content = []byte(configMap.Data[key])
	}
	j.source = logs.Bytes(fmt.Sprintf("ConfigMap %s, key %s", configMap.Name, key), content)
	j.Digests.ConfigMap = v1alpha1.DigestOf(content)
	return nil
}

// lookups gathers the failures of several, so that one message names them all.
type lookups struct {
	missing []string
	failed  error
}

func (l *lookups) note(err error, kind, name, field string) {
	switch {
	case errors.Is(err, ErrNotFound):
		l.missing = append(l.missing, fmt.Sprintf("%s %s (%s)", kind, name, field))
	case err != nil && l.failed == nil:
		l.failed = &lookupError{kind, name, err}
	}
}

func (l *lookups) err() error {
	if l.failed == nil && len(l.missing) > 0 {
		return &missingError{l.missing}
	}
	return l.failed
}
