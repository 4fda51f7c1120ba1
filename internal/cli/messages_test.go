package cli

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/assess/assesstest"
)

// flawedTank logs the tank, after a flaw has had its way with each row's level and valve.
func flawedTank(rows int, flaw func(row int, level, valve float64) (float64, float64)) string {
	random, text, level := rand.New(rand.NewPCG(1, 2)), []byte("level,valve\n"), 0.0
	for row := range rows {
		valve := random.NormFloat64()
		x, u := flaw(row, level, valve)
		text, level = fmt.Appendf(text, "%g,%g\n", x, u), 0.8*level+0.5*valve+0.5*random.NormFloat64()
	}
	return string(text)
}

func TestReportsOnFlawedLogsAreShortAndHaveOnlyNumbers(t *testing.T) {
	flaws := map[string]func(int, float64, float64) (float64, float64){
		"none":        func(_ int, x, u float64) (float64, float64) { return x, u },
		"still state": func(_ int, _, u float64) (float64, float64) { return 1, u },
		"still valve": func(_ int, x, _ float64) (float64, float64) { return x, 0 },
		"no dither":   func(_ int, x, _ float64) (float64, float64) { return x, -x },
		"whole":       func(_ int, x, u float64) (float64, float64) { return math.Round(x), math.Round(u) },
		"growing":     func(i int, x, u float64) (float64, float64) { return x + math.Exp(float64(i)/40), u },
		"huge":        func(_ int, x, u float64) (float64, float64) { return 1e90 * x, 1e-90 * u },
		"bent":        func(i int, x, u float64) (float64, float64) { return x * x * x * float64(1+i/200), u },
		"error codes": func(i int, x, u float64) (float64, float64) { return x - 999*float64(i%97/96), u },
	}
	plans := map[string]*v1alpha1.Plan{"better": assesstest.Better(), "worse": assesstest.Worse(), "unstable": assesstest.Unstable()}
	for flaw, spoil := range flaws {
		for _, rows := range []int{3, 40, 600} {
			logs := &corev1.ConfigMap{Data: map[string]string{"log.csv": flawedTank(rows, spoil)}}
			for name, plan := range plans {
				for _, method := range []string{"Auto", "MIS", "PDIS"} {
					e := assesstest.Evaluation()
					if e.Spec.Method = method; method == "PDIS" {
						e.Spec.Horizon = 2
					} else if method == "Auto" {
						e.Spec.LoggerRef = nil
					}
					a := assessment{evaluation: e, Report: assess.Evaluate(t.Context(), assess.Manifests{
						PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
						Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": plan},
						ConfigMaps:  map[string]*corev1.ConfigMap{"logs": logs},
					}, e)}
					wantReadable(t, fmt.Sprintf("%s, %d rows, %s, %s", flaw, rows, name, method), a)
				}
			}
		}
	}
}

// wantReadable checks each message of an assessment, and each report of it.
func wantReadable(t *testing.T, name string, a assessment) {
	t.Helper()
	const messageWords, reportWords = 130, 400
	noNumber := regexp.MustCompile(`NaN|Inf\b|%!`)
	want := func(text string, words int) {
		if at := noNumber.FindStringIndex(text); at != nil {
			t.Errorf("%s: %s", name, text[max(0, at[0]-150):at[1]])
		} else if n := len(strings.Fields(text)); n > words {
			t.Errorf("%s: %d words in\n%s", name, n, text)
		}
	}
	for _, c := range a.Status.Conditions {
		want(c.Message, messageWords)
	}
	for _, c := range a.Status.Checks {
		want(c.Message, messageWords)
	}
	written := func(write func(io.Writer, []assessment) error) string {
		var out bytes.Buffer
		if err := write(&out, []assessment{a}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want(written(writeReports), reportWords)
	want(written(writeMarkdown), reportWords+50)
	want(written(writeHTML), math.MaxInt)
}
