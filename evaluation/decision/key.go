package decision

import (
	"crypto/sha256"
	"fmt"
)

// sumsVersion changes whenever what is summed, or how it is encoded, does.
const sumsVersion = 1

// Key is a digest of all that decides the problem's sums, so one [Tally] serves every problem with the
// same key. Goal, MinEffective, Confidence, Growing and Withhold are not in it, nor is whether the method scales
// its weights: IPS has the sums of SNIPS, and DR those of SNDR. It says nothing of the log.
func (p Problem) Key() string {
	bounds := p.bounds()
	// Adding 0 turns −0 into 0.
	text := fmt.Appendf(nil, "%d %q %t %q %v %v %v\n", sumsVersion, p.Context, p.estimator(0).modelled, p.clipping(), bounds.Low+0, bounds.High+0, p.discount())
	for _, plan := range p.plans() {
		if table, ok := plan.(Table); ok {
			c := newChooser(table, p.Context)
			text = fmt.Appendf(text, "%v %q", c.epsilon+0, c.actions)
			for _, choice := range c.choices {
				text = fmt.Appendf(text, " %v %q %#v", choice.columns, choice.values, choice.probabilities)
			}
		}
		text = append(text, '\n')
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
