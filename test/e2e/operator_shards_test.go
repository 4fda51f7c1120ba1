package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/plangate/plangate/api/v1alpha1"
)

// A deployed operator runs with the arguments of one of the chart's Deployments.
type deployed struct {
	process
	metrics, verdicts string
}

func (s *scene) startDeployment(name string) deployed {
	s.t.Helper()
	var deployment appsv1.Deployment
	must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: "plangate-system", Name: name}, &deployment))
	ports := freePorts(s.t, 2)
	metrics, verdicts := fmt.Sprint("127.0.0.1:", ports[0]), fmt.Sprint("127.0.0.1:", ports[1])
	p := start(s.t, operatorBinary, append(deployment.Spec.Template.Spec.Containers[0].Args,
		"--kubeconfig", s.operatorKubeconfig, "--logs-dir", s.logsDir, "--health-probe-bind-address=0",
		"--metrics-secure=false", "--metrics-bind-address", metrics, "--verdict-bind-address", verdicts)...)
	return deployed{p, "http://" + metrics + "/metrics", "http://" + verdicts}
}

func (d deployed) scrape(t *testing.T) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, d.metrics, nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	return string(page)
}

func TestShardsShareTheEvaluationsAndAGateWaitsForAll(t *testing.T) {
	t.Parallel()
	own := ownCluster(t, startCluster)
	s := newScene(t, own)
	s.helm("upgrade", "plangate", s.chart, "--reuse-values", "--set-json",
		`shards=[{"name": "down", "selector": "down"}, {"name": "pricing", "selector": "team in (pricing, ads)"}]`)
	main, pricing := s.startDeployment("plangate-operator"), s.startDeployment("plangate-shard-pricing")
	evaluation := func(name, labels, setting string) string {
		return s.example("better.yaml", "kind: PlanEvaluation\nmetadata:\n  name: "+better,
			"kind: PlanEvaluation\nmetadata:\n  name: "+name+"\n  labels: {"+labels+"}", "  cost:", "  "+setting+"\n  cost:")
	}
	s.apply(s.example("market.yaml"), s.pricer(live), s.example("gate.yaml"))
	s.awaitHistory(live)

	// It matches both shards, and belongs to the first, which is not running.
	s.apply(evaluation("strict", "team: pricing, down: x", "tolerance: -100"))
	s.apply(evaluation("plain", "", ""), evaluation("followed", "team: ads", "interval: 1s"))
	s.awaitEvaluation("plain", "Ready=True Favourable")
	s.awaitEvaluation("followed", "Ready=True Favourable")
	held := func(saying string) {
		t.Helper()
		s.awaitRefusal(better, saying)
		for _, operator := range []deployed{main, pricing} {
			var answer struct{ Message string }
			_, err := fetchJSON(t, operator.verdicts+"/v1/gates/"+s.namespace+"/deployment-pricer?revision="+better, "", &answer)
			if err != nil || !strings.Contains(answer.Message, saying) {
				t.Errorf("the endpoint says %q, %v; want %q", answer.Message, err, saying)
			}
		}
	}
	held("strict has no verdict")

	of := func(series, evaluation string) string {
		return fmt.Sprintf("\nplangate_evaluation_%s{evaluation=%q", series, evaluation)
	}
	pages := []string{main.scrape(t), pricing.scrape(t)}
	for series, exporter := range map[string]int{
		"\nplangate_leader 1": 0, "\nplangate_gate_ready{": 0, of("verdict", "strict"): 0, of("verdict", "followed"): 0,
		of("last_success_timestamp_seconds", "plain"): 0, of("last_success_timestamp_seconds", "followed"): 1,
	} {
		if !strings.Contains(pages[exporter], series) || strings.Contains(pages[1-exporter], series) {
			t.Errorf("want operator %d alone to export %s", exporter, series)
		}
	}
	if strings.Contains(pages[1], `controller="rolloutgate"`) || !strings.Contains(pages[0], `controller="rolloutgate"`) {
		t.Error("want the main operator alone to keep gates")
	}

	s.kubectl("label", "planevaluation/strict", "down-")
	held("strict is Unfavourable")
	s.kubectl("delete", "planevaluation/strict")
	open := s.awaitGate(func(status v1alpha1.RolloutGateStatus) bool { return len(status.Allowed) == 1 })

	// The two change places, and the gate is not shut for a moment.
	s.kubectl("label", "planevaluation/plain", "team=pricing")
	s.kubectl("label", "planevaluation/followed", "team-")
	eventually(t, func() error {
		for name, to := range map[string]deployed{"plain": pricing, "followed": main} {
			if !strings.Contains(to.scrape(t), of("last_success_timestamp_seconds", name)) {
				return fmt.Errorf("%s has not moved", name)
			}
		}
		return nil
	})
	pricing.stop(t)
	if now := s.awaitGate(func(v1alpha1.RolloutGateStatus) bool { return true }); now.ResourceVersion != open.ResourceVersion {
		t.Errorf("the gate was written: %+v", now.Status)
	}
	s.writeLog("logs.csv", strings.Join(slices.Collect(strings.Lines(s.example("logs.csv")))[:100], ""))
	s.awaitEvaluation("followed", "Stalled=True LogsRewritten")
	s.awaitRefusal(better, "LogsRewritten")
}
