// Package baseline compares the CLI with NumPy and Numba implementations of the same estimators.
package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/cli"
)

const horizon = 3

func needPython(t *testing.T) string {
	t.Helper()
	python := os.Getenv("PLANGATE_PYTHON")
	if python == "" {
		t.Skip("needs Python with numpy, scipy, numba, pyyaml and polars: run make crosscheck")
	}
	return python
}

// runPeer decodes what a Python program makes of a manifest.
func runPeer[T any](t *testing.T, python, program, manifest string) (answer T) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), python, program, manifest).Output()
	if err != nil || json.Unmarshal(output, &answer) != nil {
		t.Fatalf("%s gave %s, %v", program, output, err)
	}
	return answer
}

func evaluate(t *testing.T, manifest string) v1alpha1.PlanEvaluationStatus {
	t.Helper()
	var out, errs bytes.Buffer
	cli.Run(t.Context(), []string{"evaluate", "-f", manifest, "-o", "json"}, cli.Streams{Out: &out, Err: &errs})
	var evaluated v1alpha1.PlanEvaluation
	if err := json.Unmarshal(out.Bytes(), &evaluated); err != nil || evaluated.Status.Estimate == nil {
		t.Fatalf("no estimate: %s%s", &out, &errs)
	}
	return evaluated.Status
}

func TestPointEstimatesAgreeWithNumPy(t *testing.T) {
	python := needPython(t)
	for seed := range uint64(8) {
		for _, method := range []loop.Method{loop.MIS, loop.DR, loop.FQE, loop.PDIS} {
			t.Run(fmt.Sprint(method, seed), func(t *testing.T) {
				t.Parallel()
				manifest := writeCase(t, method, rand.New(rand.NewPCG(seed, 0)))
				want := runPeer[struct{ Value, ModelCorrection float64 }](t, python, "numpy_baseline.py", manifest)
				got := evaluate(t, manifest).Estimate
				t.Logf("off by %.1e", *got.Value-want.Value)
				if !(math.Abs(*got.Value-want.Value) < 1e-6) || !(math.Abs(*got.ModelCorrection-want.ModelCorrection) < 1e-6) {
					t.Errorf("value %v with the correction %v, want %+v", *got.Value, *got.ModelCorrection, want)
				}
			})
		}
	}
}

func randomMatrix(random *rand.Rand, rows, columns int, size float64) [][]float64 {
	m := make([][]float64, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], size*(2*random.Float64()-1))
		}
	}
	return m
}

// randomCovariance is diagonally dominant, with variances near the given one.
func randomCovariance(random *rand.Rand, n int, variance float64) [][]float64 {
	m := randomMatrix(random, n, n, 0.3*variance/float64(n))
	for i := range m {
		m[i][i] += variance
		for j := range i {
			m[i][j] = m[j][i]
		}
	}
	return m
}

func names(prefix string, count int) []string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprint(prefix, i)
	}
	return list
}

// writeCase writes a random stable loop, its logs and its resources, and returns the manifest's path.
func writeCase(t *testing.T, method loop.Method, random *rand.Rand) string {
	t.Helper()
	n, m := 1+random.IntN(4), 1+random.IntN(2)
	policy := func(dither float64) loop.Policy {
		return loop.Policy{
			Gain: randomMatrix(random, m, n, 0.25/float64(n)), Offset: randomMatrix(random, 1, m, 0.2)[0],
			Covariance: randomCovariance(random, m, dither),
		}
	}
	plant := loop.Plant{
		A: randomMatrix(random, n, n, 0.7/float64(n)), B: randomMatrix(random, n, m, 1/float64(m)),
		Offset: randomMatrix(random, 1, n, 1)[0], Noise: randomCovariance(random, n, 0.5),
	}
	logger, plan := policy(1), policy(0.4*float64(random.IntN(2)))
	p := loop.Problem{States: names("x", n), Actions: names("u", m), Plant: &plant, Plan: logger}

	columns, episodes, rows, extra := p.Columns(), 1, 20000, ""
	if method == loop.PDIS {
		columns, episodes, rows, extra = append(columns, "episode"), 10000, horizon+1, fmt.Sprintf("horizon: %d,", horizon)
	}
	log := bytes.NewBufferString(strings.Join(columns, ",") + "\n")
	for episode := range episodes {
		values, err := loop.Simulate(p, rows, random)
		if err != nil {
			t.Fatal(err)
		}
		for row := range slices.Chunk(values, n+m) {
			log.WriteString(strings.Trim(flow(slices.Concat(row, []float64{float64(episode)})[:len(columns)]), "[]") + "\n")
		}
	}
	planSpec := func(p loop.Policy) string {
		return fmt.Sprintf("policy: {gain: %s, offset: %s, covariance: %s}", flow(p.Gain), flow(p.Offset), flow(p.Covariance))
	}
	manifest := strings.Join([]string{
		resource("PlantModel", "plant", fmt.Sprintf("states: %s, actions: %s, dynamics: {a: %s, b: %s, offset: %s, noise: %s}",
			flow(p.States), flow(p.Actions), flow(plant.A), flow(plant.B), flow(plant.Offset), flow(plant.Noise))),
		resource("Plan", "logger", planSpec(logger)),
		resource("Plan", "plan", planSpec(plan)),
		resource("PlanEvaluation", "e", fmt.Sprintf(
			"plantRef: {name: plant}, planRef: {name: plan}, loggerRef: {name: logger}, method: %s, smoothing: 0.6, %s logs: {path: log.csv}, cost: {q: %s, r: %s}",
			method, extra, flow(randomCovariance(random, n, 1)), flow(randomCovariance(random, m, 0.3)))),
	}, "---\n")

	return writeFiles(t, manifest, log.Bytes())
}

// writeFiles writes a manifest with its log.csv, and returns the manifest's path.
func writeFiles(t *testing.T, manifest string, log []byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range map[string][]byte{"log.csv": log, "case.yaml": []byte(manifest)} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "case.yaml")
}

func resource(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: plangate.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

// flow writes a list as YAML on one line.
func flow[T string | float64 | []float64](list []T) string {
	encoded, _ := json.Marshal(list) // Strings and finite numbers always encode.
	return string(encoded)
}
