// Package assesstest gives tests a small loop whose verdicts are plain to see: a
// tank with level' = 0.8 level + 0.5 valve + noise, logged under pure dither.
package assesstest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
)

// Rows is the length of the log in ConfigMap.
const Rows = 3000

// Log returns this many rows of the tank under Logger, as CSV.
func Log(rows int) string { return Changing(rows, rows, 0) }

// Changing returns a Log in which, from some row on, the valve has another effect than 0.5.
func Changing(rows, from int, effect float64) string {
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	csv.WriteString("time,level,valve\n")
	level := 0.0
	for step := range rows {
		valve := random.NormFloat64()
		fmt.Fprintf(&csv, "%d,%.5f,%.5f\n", step, level, valve)
		b := 0.5
		if step >= from {
			b = effect
		}
		level = 0.8*level + b*valve + 0.5*random.NormFloat64()
	}
	return csv.String()
}

// ConfigMap returns "logs", which holds the log under the key log.csv.
func ConfigMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "logs"}, Data: map[string]string{"log.csv": Log(Rows)}}
}

// Plant returns "tank", with no stated dynamics.
func Plant() *v1alpha1.PlantModel {
	return &v1alpha1.PlantModel{
		ObjectMeta: metav1.ObjectMeta{Name: "tank"},
		Spec:       v1alpha1.PlantModelSpec{States: []string{"level"}, Actions: []string{"valve"}},
	}
}

// Dynamics returns the tank's true dynamics.
func Dynamics() *v1alpha1.Dynamics {
	return &v1alpha1.Dynamics{A: v1alpha1.Matrix{{0.8}}, B: v1alpha1.Matrix{{0.5}}, Noise: v1alpha1.Matrix{{0.25}}}
}

// Logger returns "v1", the plan that made the log. It costs 0.744 a step.
func Logger() *v1alpha1.Plan { return plan("v1", v1alpha1.Policy{Covariance: v1alpha1.Matrix{{1}}}) }

// Better returns "v2", which costs 0.158 a step.
func Better() *v1alpha1.Plan { return plan("v2", v1alpha1.Policy{Gain: v1alpha1.Matrix{{-0.8}}}) }

// Worse returns a "v2" that costs 3.52 a step.
func Worse() *v1alpha1.Plan { return plan("v2", v1alpha1.Policy{Offset: v1alpha1.Vector{1}}) }

// Unstable returns a "v2" under which the level runs away.
func Unstable() *v1alpha1.Plan { return plan("v2", v1alpha1.Policy{Gain: v1alpha1.Matrix{{1}}}) }

func plan(name string, policy v1alpha1.Policy) *v1alpha1.Plan {
	return &v1alpha1.Plan{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.PlanSpec{Policy: &policy}}
}

// Evaluation returns "trial", which evaluates v2 on the ConfigMap.
func Evaluation() *v1alpha1.PlanEvaluation {
	return &v1alpha1.PlanEvaluation{
		ObjectMeta: metav1.ObjectMeta{Name: "trial"},
		Spec: v1alpha1.PlanEvaluationSpec{
			PlantRef:  v1alpha1.Reference{Name: "tank"},
			PlanRef:   v1alpha1.Reference{Name: "v2"},
			LoggerRef: &v1alpha1.Reference{Name: "v1"},
			Cost:      &v1alpha1.Cost{Q: v1alpha1.Matrix{{1}}, R: v1alpha1.Matrix{{0.1}}},
			Logs:      &v1alpha1.Logs{ConfigMapRef: &v1alpha1.ConfigMapKeyRef{Name: "logs", Key: "log.csv"}},
		},
	}
}
