package spelling

import "testing"

func TestNearestSuggestsOnlyCloseNames(t *testing.T) {
	candidates := []string{"backlog", "Imbalance (%)", "planRef", "plantRef", "u"}
	for name, want := range map[string]string{
		"backlgo": "backlog", "imbalance": "Imbalance (%)", "planref": "planRef", "x": "", "incentive": "",
	} {
		if got, ok := Nearest(name, candidates); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
