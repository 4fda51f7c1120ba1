package baseline

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plangate/plangate/api/v1alpha1"
)

type peerInterval struct{ Value, Lower, Upper float64 }

type peerStatus struct {
	Estimate, Difference peerInterval
	SLO                  struct{ Difference peerInterval }
}

// agree wants the peer's value within a quarter of plangate's half-width, and its width within a factor of plangate's.
func agree(t *testing.T, what string, got v1alpha1.Interval, peer peerInterval, factor float64) {
	t.Helper()
	width := *got.Upper - *got.Lower
	off, wider := math.Abs(*got.Value-peer.Value)/(width/2), (peer.Upper-peer.Lower)/width
	t.Logf("%s: the peer is off by %.2g half-widths, and %.2f times as wide", what, off, wider)
	if !(off < 0.25 && 1/factor < wider && wider < factor) {
		t.Errorf("%s is %v in [%v, %v], and the peer has %+v", what, *got.Value, *got.Lower, *got.Upper, peer)
	}
}

// The two choose their terms and cut their stretches apart, so they agree closely but not to rounding.
func TestReplayAgreesWithNumba(t *testing.T) {
	python := needPython(t)
	const gain, pid = "policy: {gain: [[-0.3, 0]]}", "pid: [{state: x0, action: u, kp: 0.3, ki: 0.01, kd: 0.1, antiWindup: true}]"
	for _, c := range []struct {
		name, plan, baseline string
		rows, deadTime       int
	}{
		{"a gain on a short log", gain, "", 8192, 0},
		{"a gain on a long log", gain, "", 131072, 0},
		{"a clamped PID with a dead time", pid, "", 131072, 12},
		{"a stated baseline", pid, "baselineRef: {name: baseline},", 131072, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			manifest := writeFiles(t, strings.Join([]string{
				resource("PlantModel", "plant", "states: [x0, x1], actions: [u], actionLimits: [{action: u, min: -0.3, max: 0.3}]"),
				resource("Plan", "plan", c.plan),
				resource("Plan", "baseline", "policy: {gain: [[-0.1, 0]]}"),
				resource("PlanEvaluation", "e", "plantRef: {name: plant}, planRef: {name: plan}, method: Replay, "+c.baseline+
					" logs: {path: log.csv}, cost: {q: [[1, 0], [0, 1]], r: [[0.1]]}"),
			}, "---\n"), delayedLog(c.rows, c.deadTime))
			peer, got := runPeer[peerStatus](t, python, "numba_replay.py", manifest), evaluate(t, manifest)
			agree(t, "the plan's cost", got.Estimate.Interval, peer.Estimate, 1.25)
			agree(t, "the difference", *got.Difference, peer.Difference, 1.25)
		})
	}
}

// delayedLog is that of two states under random actions, which take some steps to arrive.
func delayedLog(rows, deadTime int) []byte {
	random, log, actions := rand.New(rand.NewPCG(1, 0)), bytes.NewBufferString("x0,x1,u\n"), make([]float64, deadTime+rows)
	var x0, x1 float64
	for row := range rows {
		actions[row+deadTime] = 0.6*random.Float64() - 0.3
		fmt.Fprintf(log, "%g,%g,%g\n", x0, x1, actions[row+deadTime])
		x0, x1 = 0.8*x0+0.5*actions[row]+0.3*random.NormFloat64(), 0.6*x1+0.2*x0+0.3*random.NormFloat64()
	}
	return log.Bytes()
}

// The peer is given plangate's draws for its jitter, since those alone move the difference by a tenth of a replica.
// Its interval for the breaches allows for less.
func TestAutoscalerAgreesWithNumba(t *testing.T) {
	python := needPython(t)
	example := func(name string) []byte {
		content, err := os.ReadFile("../../examples/hpa/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	manifest := writeFiles(t, fmt.Sprintf("%s---\n%s", example("service.yaml"), bytes.ReplaceAll(example("safe.yaml"), []byte("logs.csv"), []byte("log.csv"))), example("logs.csv"))
	var draws []byte
	random := rand.New(rand.NewPCG(1, 1))
	for range 4099 {
		draws = fmt.Appendln(draws, random.NormFloat64())
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(manifest), "draws.txt"), draws, 0o600); err != nil {
		t.Fatal(err)
	}
	peer, got := runPeer[peerStatus](t, python, "numba_autoscaler.py", manifest), evaluate(t, manifest)
	agree(t, "the plan's replicas", got.Estimate.Interval, peer.Estimate, 1.25)
	agree(t, "the difference in replicas", *got.Difference, peer.Difference, 1.25)
	agree(t, "the difference in breaches", got.SLO.Difference, peer.SLO.Difference, 2)
}
