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

var estimators = map[Method]estimator{
	IPS:   {temper: math.Min, rule: capRule},
	SNIPS: {temper: math.Min, rule: capRule, normalised: true},
	DR:    {temper: math.Min, rule: capRule, modelled: true},
	SNDR:  {temper: math.Min, rule: capRule, modelled: true, normalised: true},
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

// An extent is the least and the greatest of some numbers.
type extent struct{ low, high float64 }

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) add(v float64) {
	if v < e.low {
		e.low = v
	}
	if v > e.high {
		e.high = v
	}
}

func (p Problem) bounds() extent {
	return extent{*cmp.Or(p.Min, new(math.Inf(-1))), *cmp.Or(p.Max, new(math.Inf(1)))}
}
