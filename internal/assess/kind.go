package assess

import (
	"fmt"

	"github.com/plangate/plangate/api/v1alpha1"
)

// A field is one that only one kind of plan takes.
type field struct {
	path string
	set  bool
}

// checkKind refuses a spec that does not fit its kind of plan, as far as the plans were found.
func (j *Job) checkKind() error {
	spec, plan := &j.evaluation.Spec, j.referents.Plan
	if plan == nil {
		return nil
	}
	var columns v1alpha1.DecisionColumns
	if spec.Logs != nil {
		columns = spec.Logs.Columns.DecisionColumns
	}
	fault := func(path, problem string) error {
		return &specError{"PlanEvaluation", j.evaluation.Name, "spec." + path, problem}
	}
	foreign := decisionFields(spec, columns)
	if plan.Decides() {
		foreign = loopFields(spec)
	}
	for _, f := range foreign {
		if f.set {
			return fault(f.path, fmt.Sprintf("does not apply to Plan %s, which is %s: remove it", plan.Name, kindOf(plan)))
		}
	}
	unlike := func(path string, other *v1alpha1.Plan) error {
		return fault(path, fmt.Sprintf("Plan %s is %s, and Plan %s is %s: name one of the same kind", other.Name, kindOf(other), plan.Name, kindOf(plan)))
	}
	switch baseline, logger := j.referents.Baseline, j.referents.Logger; {
	case baseline != nil && baseline.Decides() != plan.Decides():
		return unlike("baselineRef", baseline)
	case logger.Decides():
		return unlike("loggerRef", logger)
	case !plan.Decides() && spec.PlantRef.Name == "":
		return fault("plantRef", fmt.Sprintf("is required, since Plan %s is %s: name the PlantModel with its states and actions", plan.Name, kindOf(plan)))
	case (columns.ModelReward == "") != (columns.ModelValue == ""):
		return fault("logs.columns", "names only one of modelReward and modelValue: a reward model needs both")
	case plan.Decides() && spec.Logs != nil:
		return j.checkContext()
	}
	return nil
}

func kindOf(plan *v1alpha1.Plan) string {
	if plan.Decides() {
		return "a decision plan, judged by a reward"
	}
	return "a feedback plan, judged by a cost"
}

func loopFields(spec *v1alpha1.PlanEvaluationSpec) []field {
	return []field{
		{"plantRef", spec.PlantRef.Name != ""},
		{"cost", spec.Cost != nil},
		{"horizon", spec.Horizon != 0},
		{"initial", spec.Initial != nil},
		{"history", spec.History != nil},
		{"bootstrap", spec.Bootstrap != v1alpha1.BootstrapSettings{}},
		{"smoothing", spec.Smoothing != nil},
		{"modelError", spec.ModelError != nil && *spec.ModelError != 1}, // The schema sets it to 1.
	}
}

func decisionFields(spec *v1alpha1.PlanEvaluationSpec, columns v1alpha1.DecisionColumns) []field {
	return []field{
		{"reward", spec.Reward != nil},
		{"clip", spec.Clip != nil},
		{"logs.columns.action", columns.Action != ""},
		{"logs.columns.permitted", columns.Permitted != ""},
		{"logs.columns.propensity", columns.Propensity != ""},
		{"logs.columns.done", columns.Done != ""},
		{"logs.columns.modelReward", columns.ModelReward != ""},
		{"logs.columns.modelValue", columns.ModelValue != ""},
	}
}
