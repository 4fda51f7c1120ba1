package calibration

import (
	"cmp"
	"context"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

// An evidence is how the user accounts for the movement of the logged actions.
type evidence int

const (
	statedLogger evidence = iota
	nothingStated
	ditherColumn
	randomised
)

const logPath = "log"

func (s *Scenario) store(log evaluation.Blocks) memoryStore {
	return memoryStore{files: filesOf(s.csv(log), max(1, s.Partitions))}
}

// throughResources judges as the CLI and the controller do: resources and CSV in, status out.
func throughResources(s *Scenario, log evaluation.Blocks) func(context.Context, policy) (judgement, error) {
	store := s.store(log)
	return func(ctx context.Context, plan policy) (judgement, error) {
		p := s.problem(plan)
		plant := v1alpha1.PlantModelSpec{States: p.States, Inputs: p.Inputs, Actions: p.Actions}
		if !s.fitted {
			plant.Dynamics = &v1alpha1.Dynamics{A: p.Plant.A, B: p.Plant.B, Noise: p.Plant.Noise}
		}
		store.Manifests = assess.Manifests{
			PlantModels: map[string]*v1alpha1.PlantModel{"plant": {Spec: plant}},
			Plans:       map[string]*v1alpha1.Plan{"plan": planResource(p.Plan), "logger": planResource(p.Logger)},
		}
		spec := v1alpha1.PlanEvaluationSpec{
			PlantRef: v1alpha1.Reference{Name: "plant"}, PlanRef: v1alpha1.Reference{Name: "plan"},
			Cost: &v1alpha1.Cost{Q: p.Cost.Q, R: p.Cost.R, TargetInputs: p.Cost.TargetInputs}, Horizon: int32(p.Horizon),
			Logs: &v1alpha1.Logs{Path: logPath, Columns: v1alpha1.LogColumns{Context: p.Context}, Randomised: s.evidence == randomised},
		}
		if s.evidence == statedLogger {
			spec.LoggerRef = &v1alpha1.Reference{Name: "logger"}
		}
		if s.looks > 0 {
			spec.Interval = &metav1.Duration{Duration: time.Minute}
		}
		return s.assess(ctx, store, &v1alpha1.PlanEvaluation{Spec: spec})
	}
}

func (s *Scenario) assess(ctx context.Context, store memoryStore, e *v1alpha1.PlanEvaluation) (judgement, error) {
	job, err := assess.Resolve(ctx, store, e)
	if err != nil {
		return judgement{}, err
	}
	if s.Partitions > 0 {
		job = job.WithExecutor(assesstest.Executor(store.work), s.Partitions)
	}
	report := job.Run(ctx)
	return judgementOf(report.Status), report.Err
}

func planResource(plan loop.Plan) *v1alpha1.Plan {
	var spec v1alpha1.PlanSpec
	switch p := plan.(type) {
	case loop.Policy:
		spec.Policy = &v1alpha1.Policy{Gain: p.Gain, Offset: p.Offset, Covariance: p.Covariance}
	case loop.PID:
		for _, l := range p {
			spec.PID = append(spec.PID, v1alpha1.PIDLoop{
				State: l.State, Action: l.Action, Setpoint: l.Setpoint, SetpointInput: l.SetpointInput,
				Kp: l.Kp, Ki: l.Ki, Bias: l.Bias, Dither: l.Dither,
			})
		}
	case loop.Schedule:
		spec.Schedule = &v1alpha1.Schedule{Offsets: p.Offsets}
	}
	return &v1alpha1.Plan{Spec: spec}
}

func judgementOf(status v1alpha1.PlanEvaluationStatus) judgement {
	j := judgement{
		verdict: evaluation.Verdict(status.Verdict),
		flagged: meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionAssumptionsHold),
	}
	if d := status.Difference; d != nil {
		j.difference = evaluation.Interval{Lower: *cmp.Or(d.Lower, new(math.Inf(-1))), Upper: *cmp.Or(d.Upper, new(math.Inf(1)))}
	}
	for _, check := range status.Checks {
		if !check.Passed {
			j.findings = append(j.findings, check.Name)
		}
	}
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		j.message = ready.Message
	}
	if refusal := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionInfeasibleEvaluation); refusal != nil && refusal.Status == metav1.ConditionTrue {
		j.findings = append(j.findings, "refused: "+refusal.Reason)
	}
	return j
}
