package loop_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/loop"
)

func TestCertificatesMatchThePublishedFigures(t *testing.T) {
	file, err := os.ReadFile("testdata/certificates.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name             string
		Dynamics         loop.Plant
		Logger, Plan     loop.Policy
		Method           loop.Method
		Samples, Horizon int
		Initial          *loop.Law
		Expect           map[string]json.RawMessage
		Tolerance        float64
	}
	if err := json.Unmarshal(file, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			got := certify(t, loop.Problem{
				States: names("x", len(c.Dynamics.A)), Actions: names("u", len(c.Plan.Gain)),
				Plant: &c.Dynamics, Logger: c.Logger, Plan: c.Plan, Method: c.Method, Horizon: c.Horizon, Initial: c.Initial,
			}, c.Samples)
			encoded, err := json.Marshal(struct {
				Certified        bool     `json:"certified"`
				LogSecondMoment  float64  `json:"logSecondMoment"`
				CIReliable       *bool    `json:"ciReliable"`
				OneStepMargin    *float64 `json:"oneStepMargin"`
				StateMargin      *float64 `json:"stateMargin"`
				ActionMargin     *float64 `json:"actionMargin"`
				CertifiedHorizon *int     `json:"certifiedHorizon"`
				EscapeHorizon    *int     `json:"escapeHorizon"`
			}{
				got.Certified(), min(got.LogSecondMoment, math.MaxFloat64), got.CIReliable,
				got.OneStepMargin, got.StateMargin, got.ActionMargin, got.CertifiedHorizon, got.EscapeHorizon,
			})
			var fields map[string]json.RawMessage
			if err != nil || json.Unmarshal(encoded, &fields) != nil {
				t.Fatal(err)
			}
			for name, want := range c.Expect {
				var a, b float64
				numbers := json.Unmarshal(want, &a) == nil && json.Unmarshal(fields[name], &b) == nil && string(want) != "null" && string(fields[name]) != "null"
				if numbers && !(math.Abs(a-b) <= c.Tolerance) || !numbers && string(want) != string(fields[name]) {
					t.Errorf("%s is %s, want %s", name, fields[name], want)
				}
			}
		})
	}
}

func TestARefusalNamesTheFailingCondition(t *testing.T) {
	wide := loop.Policy{Gain: marketLogger.Gain, Covariance: [][]float64{{1}}}
	runaway := loop.Policy{Gain: [][]float64{{-1, 0}}, Covariance: [][]float64{{0.25}}}
	for _, c := range []struct {
		name    string
		change  func(*loop.Problem)
		samples int
		want    evaluation.Reason
	}{
		{"diverging plan", func(p *loop.Problem) { p.Plan = runaway }, 4000, evaluation.PlanUnstable},
		{"diverging logger", func(p *loop.Problem) { p.Logger = runaway }, 4000, evaluation.LoggerUnstable},
		{"no dither", func(p *loop.Problem) { p.Logger = loop.Policy{Gain: marketLogger.Gain} }, 4000, evaluation.NoExcitation},
		{"plan wider than the logs", func(p *loop.Problem) { p.Plan, p.Method = wide, loop.MIS }, 4000, evaluation.InfiniteVariance},
		{"no smoothing", func(p *loop.Problem) { p.Smoothing, p.Method = new(0.0), loop.DR }, 4000, evaluation.InfiniteVariance},
		{"short log", func(*loop.Problem) {}, 50, evaluation.TooFewEffectiveSamples},
		{"long horizon", func(p *loop.Problem) {
			p.Plan, p.Method, p.Horizon = loop.Policy{Gain: marketLogger.Gain, Covariance: [][]float64{{0.1}}}, loop.PDIS, 60
		}, 4000, evaluation.HorizonTooLong},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := market()
			c.change(&p)
			if got := certify(t, p, c.samples).Refusal; got == nil || got.Reason != c.want || got.Finding == "" || got.Remedy == "" {
				t.Errorf("refusal is %+v, want %s with a finding and a remedy", got, c.want)
			}
		})
	}
}

func TestTheChosenSmoothingLeavesTheMostEffectiveSamples(t *testing.T) {
	for method, horizon := range map[loop.Method]int{loop.MIS: 0, loop.PDIS: 2} {
		p := market()
		p.Method, p.Horizon = method, horizon
		best := certify(t, p, 4000)
		for _, factor := range []float64{0.5, 0.95, 1.05} {
			p.Smoothing = new(factor * *best.Smoothing)
			if other := certify(t, p, 4000); other.EffectiveSamples >= best.EffectiveSamples {
				t.Errorf("%s: τ = %g leaves %g samples, the chosen %g only %g", method, *p.Smoothing, other.EffectiveSamples, *best.Smoothing, best.EffectiveSamples)
			}
		}
	}
}

func TestTheVarianceEscapesAtTheSmoothingLimit(t *testing.T) {
	p := market()
	p.Method = loop.MIS
	limit := *certify(t, p, 4000).SmoothingLimit
	for factor, escapes := range map[float64]bool{0.9999: false, 1.0001: true} {
		p.Smoothing = new(factor * limit)
		if got := certify(t, p, 4000).LogSecondMoment; math.IsInf(got, 1) != escapes {
			t.Errorf("at %g of the limit the log second moment is %g", factor, got)
		}
	}
}

func TestAutoFallsBackOnModelWhereFQEIsNotCertified(t *testing.T) {
	p := market()
	p.Plan = loop.Policy{Gain: marketLogger.Gain, Offset: []float64{2}}
	for samples, want := range map[int]loop.Method{1e4: loop.Model, 1e7: loop.FQE} {
		if got := certify(t, p, samples); got.Method != want || !got.Certified() {
			t.Errorf("%d samples: %s with refusal %v, want %s certified", samples, got.Method, got.Refusal, want)
		}
	}
}
