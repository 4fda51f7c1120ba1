package assess

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/partition"
	"github.com/plangate/plangate/internal/tasks"
)

// WithCache returns the job that takes what it can of its log's sums from a cache, and leaves its own there.
func (j *Job) WithCache(cache *partition.SumsCache) *Job {
	with := *j
	with.sums.Cache = cache
	return &with
}

// WithExecutor returns the job that has workers sum its log in up to so many partitions. It reads the log
// itself only if the method needs more than sums.
func (j *Job) WithExecutor(executor tasks.Executor, partitions int) *Job {
	with := *j
	with.sums.Executor, with.sums.Partitions = executor, partitions
	return &with
}

// SumsOnly returns the job that fails where its executor's sums will not do.
func (j *Job) SumsOnly() *Job {
	with := *j
	with.sumsOnly = true
	return &with
}

// A needsRowsError says that a log's sums are not enough for a method.
type needsRowsError struct{ method string }

func (e *needsRowsError) Error() string { return e.method + " needs the log's rows in one process" }

// assessRows is [assess] without the cache and the executor.
func (j *Job) assessRows(ctx context.Context, why *needsRowsError) ([]Report, error) {
	alone, workers := *j, j.evaluation.Spec.Workers
	alone.sums = partition.Options{}
	switch {
	case j.sumsOnly:
		return nil, j.fault("method", fmt.Sprintf("%v, so shards cannot share the log: run plangate evaluate on the same manifests", why))
	case j.sums.Executor == nil:
	case workers != nil && workers.ClaimRef != nil:
		// The same path in the operator's own folder would be another log.
		return nil, j.fault("workers.claimRef", fmt.Sprintf(
			"names a volume that only workers mount, but %v: put the log where the operator reads it, and remove spec.workers", why))
	default:
		alone.warnings = []string{fmt.Sprintf("%v, so the operator read them itself, and not the workers.", why)}
	}
	reports, err := assess(ctx, j.following(), &alone)
	if j.sums.Executor != nil && workers != nil && workers.ServiceAccountRef != nil && is[*objects.UnavailableError](err) {
		err = fmt.Errorf("%s, so the operator must read them without workers.serviceAccountRef, and needs keys in logs.secretRef: %w", why.Error(), err)
	}
	return reports, err
}

// partitioned returns the log if it is to be read in partitions, and otherwise nil.
func (j *Job) partitioned(ctx context.Context, log evaluator) (partition.Log, error) {
	parts, err := log.partitioned()
	if err != nil && j.sums.Executor == nil {
		return nil, nil // The rows will do.
	} else if err != nil {
		return nil, err
	}
	if apply, err := j.sums.Apply(ctx, parts, j.Interval() > 0); !apply {
		return nil, err
	}
	return parts, nil
}

func (j *Job) readPartitions(ctx context.Context, log evaluator, parts partition.Log, earlier *objects.Extent) (read reading, err error) {
	options := j.sums
	if options.Scope, err = j.scope(); err != nil {
		return read, err
	}
	if options.Executor != nil {
		options.Memory = j.Memory()
		if options.Resources, err = json.Marshal(j.workerResources()); err != nil {
			return read, err
		}
	}
	read.extent, err = partition.Read(ctx, parts, options, earlier, func(scan *partition.Scan) error {
		if read.stamps = scan.Stamps(); j.unchanged(earlier, read.stamps) {
			return nil
		}
		found, err := log.evaluateSums(ctx, scan)
		if read.results = []result{found}; scan.Serial() {
			read.warnings = []string{"The log's files overlap, or have too many units for their rows, so one worker read them all. " +
				"Give each file the next stretch of time, or units of its own."}
		}
		return err
	})
	if damaged, ok := errors.AsType[*partition.DamagedError](err); ok {
		err = &WorkersError{v1alpha1.ReasonWorkersFailed, damaged.Error(), "Have the shard summed again, by this version of plangate."}
	}
	return read, err
}

// scope stands for the log, and for who reads it with which credentials.
func (j *Job) scope() (string, error) {
	e := j.evaluation
	scope, err := json.Marshal(struct {
		Namespace, Source string
		URL               v1alpha1.Digest // The source's name leaves out the query.
		Secret            *v1alpha1.Reference
		Workers           *v1alpha1.Workers
	}{e.Namespace, j.source.Name, v1alpha1.DigestOf([]byte(e.Spec.Logs.URL)), e.Spec.SecretRef(), e.Spec.Workers})
	return string(scope), err
}

// workerResources are what a worker makes its job from. Of their metadata they have only names, so that
// the same work gives the same bytes.
type workerResources struct {
	Evaluation             v1alpha1.PlanEvaluationSpec
	Plant                  *v1alpha1.PlantModel
	Plan, Logger, Baseline *v1alpha1.Plan
}

func (j *Job) workerResources() workerResources {
	bare := func(plan *v1alpha1.Plan) *v1alpha1.Plan {
		if plan == nil {
			return nil
		}
		return &v1alpha1.Plan{ObjectMeta: metav1.ObjectMeta{Name: plan.Name}, Spec: plan.Spec}
	}
	found := j.referents
	r := workerResources{Evaluation: j.evaluation.Spec, Plan: bare(found.Plan), Logger: bare(found.Logger), Baseline: bare(found.Baseline)}
	if found.Plant != nil {
		r.Plant = &v1alpha1.PlantModel{ObjectMeta: metav1.ObjectMeta{Name: found.Plant.Name}, Spec: found.Plant.Spec}
	}
	return r
}

// Work does one index of a task that a job gave to its executor. What is wrong with the logs is in
// the payload, for the evaluation to report.
func Work(ctx context.Context, site Site, content []byte, index int) (payload []byte, err error) {
	return partition.Work(ctx, content, index, func(ctx context.Context, resources []byte) (partition.Log, error) {
		var r workerResources
		if err := json.Unmarshal(resources, &r); err != nil {
			return nil, err
		}
		if r.Plan == nil || r.Evaluation.Logs == nil {
			return nil, errors.New("its resources lack the plan or the logs")
		}
		j := &Job{
			evaluation: &v1alpha1.PlanEvaluation{Spec: r.Evaluation}, family: familyOf(r.Plan), site: site,
			referents: v1alpha1.Referents{Plant: r.Plant, Plan: r.Plan, Logger: r.Logger, Baseline: r.Baseline},
		}
		j.locateLogs()
		log, err := open(ctx, j)
		if err != nil {
			return nil, err
		}
		return log.partitioned()
	})
}
