package decision

import "github.com/plangate/plangate/evaluation/decision/internal/estimator"

// A Method is an estimator of a plan's reward. On episodes each takes its per-decision form.
type Method string

// The methods, with w the weight, q a model's reward for the logged action and v its mean
// under the plan. The zero value is Auto.
const (
	// Auto is SNDR where the log has a reward model, else SNIPS.
	Auto Method = "Auto"
	// IPS is mean(w r).
	IPS Method = "IPS"
	// SNIPS is Σ w r / Σ w.
	SNIPS Method = "SNIPS"
	// DR is mean(v + w (r − q)).
	DR Method = "DR"
	// SNDR is mean(v) + Σ w (r − q) / Σ w.
	SNDR Method = "SNDR"
	// Switch is DR without the weights above Clip.
	Switch Method = "Switch"
	// Shrinkage is DR with the weights Clip w / (w² + Clip).
	Shrinkage Method = "Shrinkage"
)

var forms = map[Method]estimator.Form{
	IPS:       {Clipping: estimator.Cap},
	SNIPS:     {Clipping: estimator.Cap, Normalised: true},
	DR:        {Clipping: estimator.Cap, Modelled: true},
	SNDR:      {Clipping: estimator.Cap, Modelled: true, Normalised: true},
	Switch:    {Clipping: estimator.Switch, Modelled: true},
	Shrinkage: {Clipping: estimator.Shrink, Modelled: true},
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
