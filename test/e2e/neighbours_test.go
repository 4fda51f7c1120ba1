package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
)

// neighbourhood returns scenes that share a log volume, and a way to start an operator that answers no other
// test's evaluations. Each has the market, and takes its evaluations and ConfigMaps with it.
func neighbourhood(t *testing.T, tenants int) (scenes []*scene, startOperator func() process) {
	t.Helper()
	volume, c := t.TempDir(), shared(t)
	for range tenants {
		s := newScene(t, c)
		must(t, os.Rename(s.logsDir+"/"+s.namespace, volume+"/"+s.namespace))
		s.logsDir, scenes = volume, append(scenes, s)
		s.apply(s.example("market.yaml"))
		t.Cleanup(func() {
			must(t, s.Client.DeleteAllOf(context.WithoutCancel(t.Context()), &v1alpha1.PlanEvaluation{}, client.InNamespace(s.namespace)))
			must(t, s.Client.DeleteAllOf(context.WithoutCancel(t.Context()), &corev1.ConfigMap{}, client.InNamespace(s.namespace)))
		})
	}
	return scenes, func() process { return scenes[0].startOperator(allowLoopback, "--selector=neighbour") }
}

// neighbouring labels the evaluations in manifests for the operator of a neighbourhood.
func neighbouring(manifests string) string {
	return strings.ReplaceAll(manifests, "kind: PlanEvaluation\nmetadata:\n", "kind: PlanEvaluation\nmetadata:\n  labels: {neighbour: 'true'}\n")
}

// A slowServer sends the market's log a byte at a time until it is hurried.
type slowServer struct {
	url   string
	open  atomic.Int32
	hurry func()
}

func newSlowServer(s *scene) *slowServer {
	hurried, log := make(chan struct{}), s.example("logs.csv")
	slow := &slowServer{hurry: sync.OnceFunc(func() { close(hurried) })}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		slow.open.Add(1)
		defer slow.open.Add(-1)
		for i := range len(log) {
			select {
			case <-r.Context().Done():
				return
			case <-hurried:
				_, _ = io.WriteString(w, log[i:])
				return
			case <-time.After(20 * time.Millisecond):
				_, _ = io.WriteString(w, log[i:i+1])
				_ = http.NewResponseController(w).Flush()
			}
		}
	}))
	s.t.Cleanup(server.Close)
	s.t.Cleanup(slow.hurry)
	slow.url = server.URL
	return slow
}

// download applies an evaluation of a server's log.
func (s *scene) download(name, server string) {
	s.t.Helper()
	s.apply(neighbouring(s.reading(name, fmt.Sprintf("{url: %s/%s.csv}", server, name))))
}

func (slow *slowServer) awaitDownloads(t *testing.T, count int32) {
	t.Helper()
	eventually(t, func() error {
		if open := slow.open.Load(); open != count {
			return fmt.Errorf("%d downloads are open, want %d", open, count)
		}
		return nil
	})
}

// wideLoop writes a log of 32 columns and 5,000 rows, and returns its evaluation by FQE.
func (s *scene) wideLoop(name string) string {
	const states = 31
	var log strings.Builder
	names, cost := make([]string, states), make([]string, states)
	for i := range names {
		names[i], cost[i] = fmt.Sprint("x", i), "["+strings.Repeat("0, ", i)+"1"+strings.Repeat(", 0", states-1-i)+"]"
	}
	fmt.Fprintf(&log, "%s,u\n", strings.Join(names, ","))
	random, x := rand.New(rand.NewPCG(1, 2)), make([]float64, states)
	for range 5000 {
		u := random.NormFloat64()
		for i := range x {
			fmt.Fprintf(&log, "%.4f,", x[i])
			x[i] = 0.5*x[i] + 0.1*u + random.NormFloat64()
		}
		fmt.Fprintf(&log, "%.4f\n", u)
	}
	s.writeLog(name+".csv", log.String())
	return fmt.Sprintf(`
{apiVersion: plangate.dev/v1alpha1, kind: PlantModel, metadata: {name: wide}, spec: {states: [%s], actions: [u]}}
---
{apiVersion: plangate.dev/v1alpha1, kind: Plan, metadata: {name: wide}, spec: {policy: {gain: [[-0.1%s]]}}}
---
{apiVersion: plangate.dev/v1alpha1, kind: PlanEvaluation, metadata: {name: %s, labels: {neighbour: 'true'}},
 spec: {plantRef: {name: wide}, planRef: {name: wide}, method: FQE, cost: {q: [%s], r: [[1]]}, logs: {path: %[3]s.csv}}}`,
		strings.Join(names, ", "), strings.Repeat(", 0", states-1), name, strings.Join(cost, ", "))
}

// longContexts is a zstd log of decisions, each in a context of its own. So many of a context's bytes are
// random, which keeps the log within the limit on compression.
func longContexts(t *testing.T, rows, contextBytes, randomBytes int) []byte {
	t.Helper()
	var log bytes.Buffer
	w, err := zstd.NewWriter(&log, zstd.WithEncoderLevel(zstd.SpeedFastest))
	must(t, err)
	random, noise, padding := rand.NewChaCha8([32]byte{}), make([]byte, randomBytes), strings.Repeat("x", contextBytes-2*randomBytes)
	fmt.Fprintln(w, "reward,propensity,score,prompt")
	for row := range rows {
		_, _ = random.Read(noise)
		fmt.Fprintf(w, "%d,.5,.5,%s%x\n", row%2, padding, noise)
	}
	must(t, w.Close())
	return log.Bytes()
}

func scoring(name, from string) string {
	return fmt.Sprintf(`
{apiVersion: plangate.dev/v1alpha1, kind: Plan, metadata: {name: scored}, spec: {decision: {probabilityColumn: score}}}
---
{apiVersion: plangate.dev/v1alpha1, kind: PlanEvaluation, metadata: {name: %s, labels: {neighbour: 'true'}},
 spec: {planRef: {name: scored}, reward: {column: reward, goal: Maximize}, logs: {%s, columns: {context: [prompt]}}}}`, name, from)
}

// awaitOutcome waits for a verdict, or for a refusal that blames memory.
func (s *scene) awaitOutcome(name string) {
	s.t.Helper()
	var e v1alpha1.PlanEvaluation
	eventually(s.t, func() error {
		if must(s.t, s.get(name, &e)); e.Status.Verdict == "" && !meta.IsStatusConditionTrue(e.Status.Conditions, v1alpha1.ConditionStalled) {
			return fmt.Errorf("%s has %+v", name, e.Status.Conditions)
		}
		return nil
	})
	outcome := meta.FindStatusCondition(e.Status.Conditions, v1alpha1.ConditionEvaluated)
	if s.t.Logf("%s: %s: %.200s", name, outcome.Reason, outcome.Message); e.Status.Verdict == "" && !strings.Contains(outcome.Message, "MiB of memory") {
		s.t.Errorf("%s has neither a verdict nor a refusal for its memory", name)
	}
}

// limitAsInThePod gives the operator the GOMEMLIMIT that a kubelet would, and returns that.
func limitAsInThePod(t *testing.T, c cluster) int64 {
	t.Helper()
	pod, err := c.operatorPod(t.Context())
	must(t, err)
	limit := pod.Containers[0].Resources.Limits.Memory().Value()
	if slices.ContainsFunc(pod.Containers[0].Env, func(v corev1.EnvVar) bool {
		return v.Name == "GOMEMLIMIT" && v.ValueFrom.ResourceFieldRef.Resource == "limits.memory"
	}) {
		t.Setenv("GOMEMLIMIT", fmt.Sprint(limit))
	} else {
		t.Error("the chart does not tell the operator its memory limit")
	}
	return limit
}

// peakMemory is the most bytes that the process has had resident.
func (p process) peakMemory(t *testing.T) (bytes int64) {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	must(t, err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &bytes)
	must(t, err)
	return bytes << 10
}

func TestASmallEvaluationGetsPastHeavyNeighboursWithinTheMemoryLimit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc for the operator's memory")
	}
	few, many := longContexts(t, 2100, 100_000, 445), longContexts(t, 190_000, 3000, 16)
	for name, neighbours := range map[string]int{"in one namespace": 1, "each in its own": 7} {
		t.Run(name, func(t *testing.T) {
			scenes, startOperator := neighbourhood(t, neighbours+1)
			of, other := func(i int) *scene { return scenes[i%neighbours] }, scenes[neighbours]
			limit, slow := limitAsInThePod(t, other.cluster), newSlowServer(other)
			loads := []string{of(0).wideLoop("load0"), of(1).wideLoop("load1"), "", "", scoring("load4", "path: many.csv.zst")}
			of(4).writeLog("many.csv.zst", string(many))
			for i := 2; i < 4; i++ {
				name := fmt.Sprint("load", i)
				must(t, other.Client.Create(t.Context(), &corev1.ConfigMap{
					ObjectMeta: metav1.ObjectMeta{Namespace: of(i).namespace, Name: name}, BinaryData: map[string][]byte{"log.csv.zst": few},
				}))
				loads[i] = scoring(name, "configMapRef: {name: "+name+"}")
			}
			operator := startOperator()
			of(5).download("slow5", slow.url)
			of(6).download("slow6", slow.url)
			slow.awaitDownloads(t, 2)
			var applying sync.WaitGroup
			for i, load := range loads {
				applying.Go(func() {
					if err := of(i).tryApply(load); err != nil {
						t.Error(err)
					}
				})
			}
			applying.Wait()

			began := time.Now()
			other.apply(neighbouring(other.reading("small", "{path: logs.csv}")))
			other.awaitEvaluation("small", "Ready=True Favourable")
			t.Logf("the small evaluation had its verdict after %v", time.Since(began).Round(time.Millisecond))
			for i := range loads {
				of(i).awaitOutcome(fmt.Sprint("load", i))
			}
			t.Logf("the loads had ended after %v", time.Since(began).Round(time.Millisecond))
			slow.hurry()
			of(5).awaitEvaluation("slow5", "Ready=True Favourable")
			of(6).awaitEvaluation("slow6", "Ready=True Favourable")

			peak := operator.peakMemory(t)
			if t.Logf("the operator's memory peaked at %d MiB", peak>>20); peak >= limit {
				t.Errorf("that passes its limit of %d MiB", limit>>20)
			}
		})
	}
}

func TestAnEvaluationOfSeveralSecondsGetsPastSlowDownloads(t *testing.T) {
	t.Parallel()
	scenes, startOperator := neighbourhood(t, 2)
	crowded, other := scenes[0], scenes[1]
	endless := newSlowServer(crowded)
	startOperator()
	for i := range 2 {
		crowded.download(fmt.Sprint("slow", i), endless.url)
	}
	endless.awaitDownloads(t, 2)

	log := other.example("logs.csv")
	lengthy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(2 * time.Second)
		_, _ = io.WriteString(w, log)
	}))
	defer lengthy.Close()
	other.download("lengthy", lengthy.URL)
	other.awaitEvaluation("lengthy", "Ready=True Favourable")
}

func TestAnOperatorShortOfMemoryQueuesWhatFitsAndRefusesTheRest(t *testing.T) {
	scenes, startOperator := neighbourhood(t, 2)
	first, second := scenes[0], scenes[1]
	slow := newSlowServer(first)
	t.Setenv("GOMEMLIMIT", "450MiB") // for one ordinary evaluation at a time
	startOperator()
	first.download("slow", slow.url)
	slow.awaitDownloads(t, 1)

	second.apply(second.wideLoop("wide"), neighbouring(second.reading("small", "{path: logs.csv}")))
	for name, want := range map[string][2]string{
		"wide":  {"Stalled=True InsufficientMemory", "resources.limits.memory"},
		"small": {"Reconciling=True Queued", "queued for memory"},
	} {
		message := meta.FindStatusCondition(second.awaitEvaluation(name, want[0]).Conditions, v1alpha1.ConditionReady).Message
		if !strings.Contains(message, want[1]) || strings.Contains(message, first.namespace) {
			t.Errorf("%s says %q, want %q and no other tenant's name", name, message, want[1])
		}
	}
	slow.hurry()
	second.awaitEvaluation("small", "Ready=True Favourable")
}
