package decision

import (
	"cmp"
	"fmt"
	"math"
)

// An estimator is the start's model value plus the weighted residuals of the steps.
type estimator struct {
	// modelled says that residuals are taken from the reward model, and not from zero.
	modelled bool
	// normalised says that each step's weights are scaled to mean 1.
	normalised bool
	// temper tames a weight, given the clip, as rule says in words.
	temper    func(weight, clip float64) float64
	rule      string
	needsClip bool
}

const capRule = "weights are capped at %g"

func capped(weight, clip float64) float64 { return min(weight, clip) }

var estimators = map[Method]estimator{
	IPS:   {temper: capped, rule: capRule},
	SNIPS: {temper: capped, rule: capRule, normalised: true},
	DR:    {temper: capped, rule: capRule, modelled: true},
	SNDR:  {temper: capped, rule: capRule, modelled: true, normalised: true},
	Switch: {modelled: true, needsClip: true, rule: "the model stands in where the weight is above %g", temper: func(w, clip float64) float64 {
		if w > clip {
			return 0
		}
		return w
	}},
	Shrinkage: {modelled: true, needsClip: true, rule: "each weight w is shrunk to %[1]g w / (w² + %[1]g)", temper: func(w, clip float64) float64 {
		return clip * w / (w*w + clip)
	}},
}

// method reads no reward. It prefers scaled weights, whose answer moves with the reward's
// origin as it should: unscaled, a latency seems lower whenever the weights fall short.
func (p Problem) method() Method {
	switch {
	case p.Method != "" && p.Method != Auto:
		return p.Method
	case p.HasModel:
		return SNDR
	default:
		return SNIPS
	}
}

func (p Problem) clipping() string {
	if p.Clip == nil {
		return "none"
	}
	return fmt.Sprintf(estimators[p.method()].rule, *p.Clip)
}

func (p Problem) discount() float64 { return *cmp.Or(p.Discount, new(1.0)) }

func (p Problem) bounds() extent {
	return extent{*cmp.Or(p.Min, new(math.Inf(-1))), *cmp.Or(p.Max, new(math.Inf(1)))}
}

// plans has the plan and, if there is one, the baseline.
func (p Problem) plans() []Plan {
	if p.Baseline == nil {
		return []Plan{p.Plan}
	}
	return []Plan{p.Plan, p.Baseline}
}

// estimator is that of one of the plans. The reward model is the first's alone.
func (p Problem) estimator(side int) estimator {
	e := estimators[p.method()]
	e.modelled = e.modelled && side == 0
	return e
}
