package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A process is a program that ends with its test, if not before.
type process struct {
	*exec.Cmd
	logFile string
}

func start(t *testing.T, program string, args ...string) process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	p := process{exec.CommandContext(t.Context(), program, args...), log.Name()}
	p.Stdout, p.Stderr = log, log
	must(t, p.Start())
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			lines := strings.SplitAfter(p.log(t), "\n")
			t.Logf("%s logged:\n%s", filepath.Base(program), strings.Join(lines[max(0, len(lines)-10):], ""))
		}
	})
	return p
}

func (p process) log(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile(p.logFile)
	must(t, err)
	return string(content)
}

// kill gives the process no chance to tidy up. It may have ended already.
func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// stop ends the process as a kubelet would, and expects it to exit cleanly.
func (p process) stop(t *testing.T) {
	t.Helper()
	must(t, p.Process.Signal(syscall.SIGTERM))
	must(t, p.Wait())
}

// startOperator runs the operator with the arguments of the chart's pod, and then these.
// It fails the test if the operator is denied anything, or panics.
func (s *scene) startOperator(args ...string) process {
	s.t.Helper()
	pod, err := s.operatorPod(s.t.Context())
	must(s.t, err)
	all := []string{"--kubeconfig", s.operatorKubeconfig}
	for _, arg := range pod.Containers[0].Args {
		switch flag, _, _ := strings.Cut(arg, "="); {
		case strings.HasSuffix(flag, "-bind-address"):
			arg = flag + "=127.0.0.1:0"
		case flag == "--logs-dir":
			arg = flag + "=" + s.logsDir
		}
		all = append(all, arg)
	}
	// The next test need not wait for the lease of a killed operator to run out.
	s.t.Cleanup(func() {
		must(s.t, s.Kubectl(context.WithoutCancel(s.t.Context()), "delete", "leases", "--all", "--namespace=plangate-system").Run())
	})
	p := start(s.t, operatorBinary, append(all, args...)...)
	s.t.Cleanup(func() {
		for line := range strings.Lines(p.log(s.t)) {
			if strings.Contains(line, "forbidden") || strings.Contains(line, "panic") {
				s.t.Errorf("the operator logged: %s", line)
				return
			}
		}
	})
	return p
}

// startControllers runs some of Kubernetes' own controllers.
func (s *scene) startControllers(names string) {
	s.t.Helper()
	program := filepath.Join(s.Binaries, "kube-controller-manager")
	if _, err := os.Stat(program); err != nil {
		s.t.Skipf("needs kube-controller-manager, which conda-forge's kubernetes-server has: %v", err)
	}
	start(s.t, program, "--kubeconfig", s.Kubeconfig, "--secure-port=0", "--leader-elect=false", "--controllers="+names)
}
