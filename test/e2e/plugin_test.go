package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/test/docs"
)

// A terminal is a shell with kubectl and the plugin, whose context has a scene's namespace.
type terminal struct {
	*scene
	env []string
}

func newTerminal(s *scene) terminal {
	s.t.Helper()
	dir := s.t.TempDir()
	if out, err := exec.CommandContext(s.t.Context(), "go", "build", "-o", filepath.Join(dir, "kubectl-plangate"), "../../cmd/plangate").CombinedOutput(); err != nil {
		s.t.Fatalf("build the plugin: %v: %s", err, out)
	}
	config, err := clientcmd.LoadFromFile(s.Kubeconfig)
	must(s.t, err)
	config.Contexts[config.CurrentContext].Namespace = s.namespace
	kubeconfig := filepath.Join(dir, "kubeconfig")
	must(s.t, clientcmd.WriteToFile(*config, kubeconfig))
	return terminal{s, append(s.Environ(), "KUBECONFIG="+kubeconfig, "PATH="+dir+":"+s.Binaries+":"+os.Getenv("PATH"))}
}

// run returns a line's output, or else its errors, and fails the test on another exit code.
func (term terminal) run(line string, exit int) string {
	term.t.Helper()
	shell := exec.CommandContext(term.t.Context(), "bash", "-c", line)
	var stderr strings.Builder
	shell.Dir, shell.Env, shell.Stderr = term.Root, term.env, &stderr
	stdout, err := shell.Output()
	term.t.Logf("$ %s\n%s%s", line, &stderr, stdout)
	if shell.ProcessState.ExitCode() != exit {
		term.t.Errorf("%s: got %v, want the exit code %d", line, err, exit)
	}
	return cmp.Or(string(stdout), stderr.String())
}

func (term terminal) plugin(args string, exit int, saying ...string) {
	term.t.Helper()
	out := strings.Join(strings.Fields(term.run("kubectl plangate "+args, exit)), " ")
	for _, words := range saying {
		if !strings.Contains(out, words) {
			term.t.Errorf("%s does not say %q", args, words)
		}
	}
}

func TestTheTutorialAndThePluginWorkThroughKubectl(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	term, operator := newTerminal(s), s.startOperator()
	tutorial, err := os.ReadFile(filepath.Join(s.Root, "docs", "tutorial.md"))
	must(t, err)
	for _, c := range docs.Commands(string(tutorial), "kubectl") {
		if !c.Shows(term.run(c.Line, c.Exit)) {
			t.Errorf("%s does not print %q", c.Line, c.Output)
		}
	}
	s.awaitHistory(better, live)
	term.plugin("wait deploy/pricer --revision "+live, 0, "was live before")
	s.rollOut(live)
	s.awaitHistory(live)

	s.apply(s.example("infeasible.yaml"))
	term.plugin("wait deployment/pricer --revision "+infeasible, 3, "Infeasible")
	term.plugin("wait planevaluation/"+worse, 2, "Unfavourable")
	term.plugin("wait planevaluation/"+better, 0, "Favourable")
	term.plugin("wait deployment/pricer --revision "+better, 0, "has a pass")
	term.plugin("wait deployment/pricer --revision unheard-of --timeout 2s", 1, "timed out", "No PlanEvaluation")
	s.awaitGate(func(status v1alpha1.RolloutGateStatus) bool { return len(status.Held) == 2 })
	advice := s.awaitEvaluation(worse, "Evaluated=True Unfavourable").Advice.Message
	term.plugin("status deployment/pricer", 0, "live "+live, "allowed "+better, "Held: "+worse, "verdict Unfavourable", "difference", advice, "reason PlanUnstable")
	term.plugin("status deployment/pricer -n default", 1, "no RolloutGate in the namespace default")
	term.plugin("status deployment/pricer --context absent", 1, "absent")
	term.plugin("--help", 0, "kubectl plangate [command]")
	term.plugin("__complete status ''", 0, "deployment/pricer")

	// With the operator down, the gate keeps a pass whose plant, and then whose spec, has changed.
	operator.stop(t)
	s.patch("plantmodel/market", `{"spec": {"states": ["backlog", "imbalance"]}}`)
	term.plugin("wait deployment/pricer --timeout 2s --revision "+better, 1, "timed out", "no verdict yet")
	s.apply(s.example("market.yaml"))
	term.plugin("wait deployment/pricer --revision "+better, 0)
	s.patch("planevaluation/"+better, `{"spec": {"tolerance": -5}}`)
	term.plugin("wait planevaluation/"+better+" --timeout 2s", 1, "timed out", "no verdict yet")

	for _, role := range []string{"plangate-edit", "plangate-approver"} {
		s.kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
	}
	const override = "override deployment/pricer --revision "
	term.plugin(override+worse, 1, "--reason is required")
	term.plugin(override+worse+" --reason incident --as plangate-edit", 1, "needs the ClusterRole plangate-approver")
	var approvers sync.WaitGroup
	for i := range 4 {
		approvers.Go(func() {
			term.plugin(fmt.Sprintf("%shotfix-%d --reason incident --as plangate-approver", override, i), 0)
		})
	}
	approvers.Wait()
	for i := range 4 {
		s.awaitAdmission(fmt.Sprint("hotfix-", i))
	}
	term.plugin(override+"hotfix-0 --remove", 0)
	term.plugin(override+"hotfix-0 --remove", 1, "has no override")
	s.awaitRefusal("hotfix-0", "is held")

	// The status still has the old revision as live, and the next override must not start from that.
	s.rollOut("hotfix-1")
	term.plugin("wait deployment/pricer --revision hotfix-2 --timeout 2s", 1, "timed out", "no status yet")
	term.plugin(override+"hotfix-2 --reason again", 0, `"hotfix-1" -> "hotfix-2"`)
	term.plugin("wait deployment/pricer --revision hotfix-2", 0, "has an override")
	s.rollOut("hotfix-2")
}
