package v1alpha1

import "testing"

// A digest that changed with the schema would withdraw every verdict at an upgrade.
func TestADigestReadsOnlyTheFieldsThatAreSet(t *testing.T) {
	plant := PlantModel{Spec: PlantModelSpec{States: []string{"x"}, Actions: []string{"u"}}}
	plan := Plan{Spec: PlanSpec{Policy: &Policy{Gain: Matrix{{1}}}}}
	limited := PlantModel{Spec: PlantModelSpec{States: []string{"x"}, Actions: []string{"u"}, ActionLimits: []ActionLimit{{Action: "u", Min: new(0.0), Max: new(1.0)}}}}
	pid := func(antiWindup bool) Digest {
		return (&Plan{Spec: PlanSpec{PID: []PIDLoop{{State: "x", Action: "u", Ki: 1, AntiWindup: antiWindup}}}}).Digest()
	}
	for content, got := range map[string]Digest{
		`{"states":["x"],"actions":["u"]}`: plant.Digest(),
		`{"policy":{"gain":[[1]]}}`:        plan.Digest(),
		`{"states":["x"],"actions":["u"],"actionLimits":[{"action":"u","min":0,"max":1}]}`: limited.Digest(),
		`{"pid":[{"state":"x","action":"u","ki":1}]}`:                                      pid(false),
		`{"pid":[{"state":"x","action":"u","ki":1,"antiWindup":true}]}`:                    pid(true),
	} {
		if got != DigestOf([]byte(content)) {
			t.Errorf("%s is not the digest of %s", got, content)
		}
	}
}
