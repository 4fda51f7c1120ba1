package assess

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation/memory"
	"github.com/plangate/plangate/evaluation/memory/memorytest"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/logs"
)

// decisionJob evaluates a scored plan on a log in a ConfigMap, with a cache as in the operator.
func decisionJob(t *testing.T, key string, log []byte, contexts ...string) *Job {
	t.Helper()
	store := Manifests{
		Plans:      map[string]*v1alpha1.Plan{"next": {Spec: v1alpha1.PlanSpec{Decision: &v1alpha1.Decision{ProbabilityColumn: "score"}}}},
		ConfigMaps: map[string]*corev1.ConfigMap{"log": {ObjectMeta: metav1.ObjectMeta{Name: "log"}, BinaryData: map[string][]byte{key: log}}},
	}
	e := &v1alpha1.PlanEvaluation{}
	e.Spec.PlanRef.Name, e.Spec.Logs = "next", &v1alpha1.Logs{ConfigMapRef: &v1alpha1.ConfigMapKeyRef{Name: "log"}}
	e.Spec.Logs.Columns.Context = contexts
	job, err := Resolve(t.Context(), store, e)
	if err != nil {
		t.Fatal(err)
	}
	return job.WithCache(newCache())
}

// compressedLog has a context of so many bytes in each row, with just enough noise to be a legal expansion.
func compressedLog(t *testing.T, rows, contextBytes int, episode func(row int) int) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := zstd.NewWriter(&out, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	random, noise, padding := rand.NewChaCha8([32]byte{1}), make([]byte, contextBytes/190), strings.Repeat("x", contextBytes)
	fmt.Fprintln(w, "episode,reward,propensity,score,prompt")
	for row := range rows {
		_, _ = random.Read(noise)
		fmt.Fprintf(w, "%d,%d,.5,.5,%s%x\n", episode(row), row%2, padding[2*len(noise):], noise)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// parquetLog has so many pairs of long texts, each stored once in its column's dictionary.
func parquetLog(t *testing.T, pairs, texts, textBytes int) []byte {
	t.Helper()
	type row struct {
		Reward     float64 `parquet:"reward"`
		Propensity float64 `parquet:"propensity"`
		Score      float64 `parquet:"score"`
		Prompt     string  `parquet:"prompt,dict"`
		Tools      string  `parquet:"tools,dict"`
	}
	labels := make([]string, texts)
	for i := range labels {
		labels[i] = fmt.Sprintf("%0*dx", textBytes, i)
	}
	var rows []row
	for i := range pairs {
		rows = append(rows, row{float64(i % 2), 0.5, 0.5, labels[i/texts], labels[i%texts]})
	}
	var out bytes.Buffer
	if err := parquet.Write(&out, rows); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func eachRow(row int) int { return row }

func TestALogOfDecisionsHoldsLittleAndNoMoreThanItCounts(t *testing.T) {
	csv := func(rows, contextBytes int, episode func(int) int, contexts ...string) func() *Job {
		return func() *Job {
			return decisionJob(t, "log.csv.zst", compressedLog(t, rows, contextBytes, episode), contexts...)
		}
	}
	for name, c := range map[string]struct {
		job func() *Job
		// mostHeld is in MiB.
		mostHeld int
		long     bool
	}{
		"2,100 contexts of 100 kB":    {csv(2100, 100_000, eachRow, "prompt"), 80, false},
		"190,000 contexts of 3 kB":    {csv(190_000, 3000, eachRow, "prompt"), 300, true},
		"one episode of long rows":    {csv(2100, 100_000, func(int) int { return 0 }, "prompt"), 160, true},
		"long rows that are not read": {csv(2100, 100_000, func(int) int { return 0 }), 40, true},
		"an episode of 500,000 steps": {csv(500_000, 1, func(int) int { return 0 }), 200, false},
		"300,000 episodes to sort":    {csv(600_000, 1, func(row int) int { return row % 300_000 }), 160, true},
		"pairs from dictionaries":     {func() *Job { return decisionJob(t, "log.parquet", parquetLog(t, 2500, 50, 50_000), "prompt", "tools") }, 80, false},
	} {
		t.Run(name, func(t *testing.T) {
			if c.long && !assesstest.Calibrating() {
				t.Skip("runs with PLANGATE_CALIBRATE=1")
			}
			job := c.job()
			held, borrowed := memorytest.Peak(t.Context(), func(ctx context.Context) {
				if r := job.Run(ctx); r.Err != nil {
					t.Error(r.Err)
				}
			})
			allowed := job.decisionProblem().Memory() + logs.Memory
			t.Logf("held %d MiB, allowed %d, borrowed %d", held>>20, allowed>>20, borrowed>>20)
			if held > allowed+borrowed || held>>20 > c.mostHeld {
				t.Error("that is too much")
			}
		})
	}
}

func TestALogThatCannotFitIsRefusedAtItsRowAndColumn(t *testing.T) {
	for want, job := range map[string]*Job{
		`column "prompt": passes the limit of 1 MiB`:  decisionJob(t, "log.csv.zst", compressedLog(t, 50_000, 1000, eachRow), "prompt"),
		`column "episode": passes the limit of 1 MiB`: decisionJob(t, "log.csv.zst", compressedLog(t, 600_000, 1, func(row int) int { return row * 7919 % 300_001 })),
		`column "tools": passes the limit of 1 MiB`:   decisionJob(t, "log.parquet", parquetLog(t, 500, 500, 50_000), "tools"),
	} {
		r := job.Run(memory.WithReserve(t.Context(), memory.NewReserve(1<<20)))
		if wantState(t, r.Status, "Stalled", "InvalidInput", want); !strings.Contains(r.Finding, "ConfigMap log, key log.") || !strings.Contains(r.Finding, ", row ") {
			t.Errorf("the finding names no file or row: %s", r.Finding)
		}
	}
}

func TestALogThatFitsAloneIsTriedAgainOnceOthersAreDone(t *testing.T) {
	const size = 100 << 20
	job, reserve := decisionJob(t, "log.csv.zst", compressedLog(t, 50_000, 1000, eachRow), "prompt"), memory.NewReserve(size)
	other, finish := context.WithCancel(t.Context())
	if err := new(memory.Allowance).Item(memory.WithReserve(other, reserve)).Resize(size); err != nil {
		t.Fatal(err)
	}
	if r := job.Run(memory.WithReserve(t.Context(), reserve)); !r.Retry() || !strings.Contains(r.Finding, "other evaluations are using") {
		t.Errorf("beside another: %s", r.Finding)
	}
	for finish(); reserve.Lent() > 0; {
		time.Sleep(time.Millisecond)
	}
	if r := job.Run(memory.WithReserve(t.Context(), reserve)); r.Err != nil {
		t.Errorf("alone: %v", r.Err)
	}
}

func TestFQEOf32ColumnsHoldsOneCopyOfItsSums(t *testing.T) {
	const states, actions, rows = 30, 2, 5000
	var names []string
	for i := range states + actions {
		names = append(names, fmt.Sprint("c", i))
	}
	random, log := rand.New(rand.NewPCG(1, 2)), []byte(strings.Join(names, ",")+"\n")
	for range rows {
		for range names {
			log = fmt.Appendf(log, "%.3f,", random.NormFloat64())
		}
		log[len(log)-1] = '\n'
	}
	store := Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"wide": {}}, Plans: map[string]*v1alpha1.Plan{"next": {}},
		ConfigMaps: map[string]*corev1.ConfigMap{"log": {BinaryData: map[string][]byte{"log.csv": log}}},
	}
	list := func(names []string) string { return `["` + strings.Join(names, `","`) + `"]` }
	e := &v1alpha1.PlanEvaluation{}
	if err := errors.Join(
		json.Unmarshal(fmt.Appendf(nil, `{"states": %s, "actions": %s}`, list(names[:states]), list(names[states:])), &store.PlantModels["wide"].Spec),
		json.Unmarshal([]byte(`{"policy": {"offset": [0.1, 0]}}`), &store.Plans["next"].Spec),
		json.Unmarshal([]byte(`{"plantRef": {"name": "wide"}, "planRef": {"name": "next"}, "method": "FQE", "cost": {"r": [[1, 0], [0, 1]]},
			"minEffective": 1, "logs": {"configMapRef": {"name": "log"}}}`), &e.Spec),
	); err != nil {
		t.Fatal(err)
	}
	job, err := Resolve(t.Context(), store, e)
	if err != nil {
		t.Fatal(err)
	}
	held, borrowed := memorytest.Peak(t.Context(), func(ctx context.Context) {
		if r := job.WithCache(newCache()).Run(ctx); r.Status.Estimate == nil {
			t.Error(r.Finding)
		}
	})
	t.Logf("held %d MiB, allowed %d, borrowed %d", held>>20, job.loopProblem().Memory()>>20, borrowed>>20)
	if held > min(job.loopProblem().Memory()+borrowed, 400<<20) {
		t.Error("that is too much")
	}
}
