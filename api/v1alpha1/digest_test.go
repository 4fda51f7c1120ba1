package v1alpha1

import "testing"

// A digest that changed with the schema would withdraw every verdict at an upgrade.
func TestADigestReadsOnlyTheFieldsThatAreSet(t *testing.T) {
	plant := PlantModel{Spec: PlantModelSpec{States: []string{"x"}, Actions: []string{"u"}}}
	plan := Plan{Spec: PlanSpec{Policy: &Policy{Gain: Matrix{{1}}}}}
	for content, got := range map[string]Digest{`{"states":["x"],"actions":["u"]}`: plant.Digest(), `{"policy":{"gain":[[1]]}}`: plan.Digest()} {
		if got != DigestOf([]byte(content)) {
			t.Errorf("%s is not the digest of %s", got, content)
		}
	}
}
