package calibration

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

// throughResources judges as the CLI and the controller do: resources and CSV in, status out.
func throughResources(s *Scenario, log evaluation.Blocks) func(context.Context, policy) (judgement, error) {
	files := filesOf(csvOf(s.problem(policy{}).Columns(), log), max(1, s.Partitions))
	return func(ctx context.Context, plan policy) (judgement, error) {
		p := s.problem(plan)
		store := memoryStore{files: files, Manifests: assess.Manifests{
			PlantModels: map[string]*v1alpha1.PlantModel{"plant": {Spec: v1alpha1.PlantModelSpec{
				States: p.States, Inputs: p.Inputs, Actions: p.Actions,
				Dynamics: &v1alpha1.Dynamics{A: p.Plant.A, B: p.Plant.B, Noise: p.Plant.Noise},
			}}},
			Plans: map[string]*v1alpha1.Plan{"plan": planResource(p.Plan), "logger": planResource(p.Logger)},
		}}
		spec := v1alpha1.PlanEvaluationSpec{
			PlantRef: v1alpha1.Reference{Name: "plant"}, PlanRef: v1alpha1.Reference{Name: "plan"}, LoggerRef: &v1alpha1.Reference{Name: "logger"},
			Cost: &v1alpha1.Cost{Q: p.Cost.Q, R: p.Cost.R, TargetInputs: p.Cost.TargetInputs}, Horizon: int32(p.Horizon),
			Logs: &v1alpha1.Logs{Path: "log", Columns: v1alpha1.LogColumns{Context: p.Context}},
		}
		if s.looks > 0 {
			spec.Interval = &metav1.Duration{Duration: time.Minute}
		}
		job, err := assess.Resolve(ctx, store, &v1alpha1.PlanEvaluation{Spec: spec})
		if err != nil {
			return judgement{}, err
		}
		if s.Partitions > 0 {
			job = job.WithExecutor(assesstest.Executor(store.work), s.Partitions)
		}
		report := job.Run(ctx)
		return judgementOf(report.Status), report.Err
	}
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
	return j
}

// csvOf writes a log to six significant digits.
func csvOf(columns []string, log evaluation.Blocks) []byte {
	header := strings.Join(columns, ",")
	switch {
	case log[0].Unit > 0:
		header = "unit," + header
	case log[0].Episode > 0:
		header = "episode," + header
	}
	file := []byte(header + "\n")
	for _, b := range log {
		for row := range slices.Chunk(b.Values, len(columns)) {
			if run := b.Unit + b.Episode; run > 0 {
				file = append(strconv.AppendInt(file, int64(run), 10), ',')
			}
			for _, v := range row {
				file = append(strconv.AppendFloat(file, v, 'g', 6, 64), ',')
			}
			file[len(file)-1] = '\n'
		}
	}
	return file
}
