package decision

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/plangate/plangate/evaluation"
)

// rounding is how far from 1 stated probabilities may sum.
const rounding = 1e-3

// Validate returns the problem's first fault as an [*evaluation.InputError], or nil.
func (p Problem) Validate() error {
	if p.Plan == nil {
		return evaluation.Fault("plan", "is missing")
	}
	var baseline error
	if p.Baseline != nil {
		baseline = p.Baseline.validate("baseline", p)
	}
	return cmp.Or(p.Plan.validate("plan", p), baseline, p.validateReward(), p.validateMethod(), p.settings().Validate())
}

func (p Problem) settings() evaluation.Settings {
	return evaluation.Settings{MinEffective: p.MinEffective, Confidence: p.Confidence}
}

func (p Problem) validateReward() error {
	switch discount := p.discount(); {
	case p.Goal != "" && p.Goal != Maximize && p.Goal != Minimize:
		return evaluation.Fault("reward.goal", fmt.Sprintf("is %q, and must be Maximize or Minimize", p.Goal))
	case !(p.bounds().Low < p.bounds().High):
		return evaluation.Fault("reward.min", "must be below max")
	case !(discount > 0 && discount <= 1):
		return evaluation.Fault("reward.discount", fmt.Sprintf("is %g, and must be above 0 and at most 1", discount))
	}
	return nil
}

func (p Problem) validateMethod() error {
	form, known := forms[p.method()]
	switch {
	case !known:
		return evaluation.Fault("method", fmt.Sprintf("is %q, and for decisions must be Auto, IPS, SNIPS, DR, SNDR, Switch or Shrinkage", p.Method))
	case form.Modelled && !p.HasModel:
		return evaluation.Fault("method", fmt.Sprintf("%s needs a reward model: name logs.columns.modelReward and modelValue, or use Auto", p.Method))
	case p.Clip == nil && form.Clipping.Required:
		return evaluation.Fault("clip", fmt.Sprintf("is needed by %s as its threshold: 10 is a usual start", p.Method))
	case p.Clip != nil && (!(*p.Clip > 0) || math.IsInf(*p.Clip, 1)):
		return evaluation.Fault("clip", fmt.Sprintf("is %g, and must be a finite number above 0", *p.Clip))
	}
	return nil
}

func (Scored) validate(string, Problem) error { return nil }

func (t Table) validate(field string, p Problem) error {
	field += ".decision"
	switch {
	case len(t.Entries) == 0:
		return evaluation.Fault(field+".table", "has no rows")
	case !(t.Epsilon >= 0 && t.Epsilon <= 1):
		return evaluation.Fault(field+".epsilon", fmt.Sprintf("is %g, and must be from 0 to 1", t.Epsilon))
	}
	first := map[string]int{}
	for i, e := range t.Entries {
		at, conditions := fmt.Sprintf("%s.table[%d]", field, i), fmt.Sprintf("%q", e.When)
		if earlier, ok := first[conditions]; ok {
			return evaluation.Fault(at+".when", fmt.Sprintf("is the same as that of row %d, so this row would never apply", earlier))
		}
		first[conditions] = i
		if err := e.validate(at, p.Context); err != nil {
			return err
		}
	}
	return nil
}

func (e Entry) validate(field string, context []string) error {
	for _, column := range slices.Sorted(maps.Keys(e.When)) {
		if !slices.Contains(context, column) {
			return evaluation.Fault(field+".when", fmt.Sprintf("reads %q, which is not a context column", column))
		}
	}
	if (e.Action == "") == (len(e.Probabilities) == 0) {
		return evaluation.Fault(field, "needs exactly one of action and probabilities")
	}
	sum := 0.0
	for _, action := range slices.Sorted(maps.Keys(e.Probabilities)) {
		p := e.Probabilities[action]
		if sum += p; !(p >= 0 && p <= 1) {
			return evaluation.Fault(field+".probabilities", fmt.Sprintf("gives %q the probability %g, which is not from 0 to 1", action, p))
		}
	}
	if e.Action == "" && math.Abs(sum-1) > rounding {
		return evaluation.Fault(field+".probabilities", fmt.Sprintf("sum to %.6g, and must sum to 1", sum))
	}
	return nil
}
