package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/*.txtar. Each starts with a copy of testdata/loop, one of
// testdata/decision in d, a log
// of that loop in log.csv and, where it is there, the real heater logs in $HEATER and
// the logs of decisions in $DECISIONS. The examples are in $EXAMPLES.
func TestScripts(t *testing.T) {
	heater, err := filepath.Abs("../../../shared/data/heater")
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "edit": edit, "append": appendText, "recode": recode, "split": split, "same": same, "label": label,
			"rows": rows, "near": near, "reference": reference, "table": table, "cut": cut, "answer": answerOf, "agrees": agrees,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HEATER", heater)
			env.Setenv("DECISIONS", filepath.Join(heater, "..", "decisions"))
			env.Setenv("EXAMPLES", examples)
			return errors.Join(
				os.CopyFS(env.WorkDir, os.DirFS("testdata/loop")),
				os.CopyFS(env.WorkDir+"/d", os.DirFS("testdata/decision")),
				os.WriteFile(filepath.Join(env.WorkDir, "log.csv"), simulate(2000), 0o600),
			)
		},
		Condition: func(condition string) (bool, error) {
			_, err := os.Stat(filepath.Join(heater, "..", condition))
			return err == nil, nil
		},
	})
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"plangate": func() {
		debug.SetGCPercent(800) // Most runs then end before their first collection, as the real command's do.
		os.Exit(Run(context.Background(), os.Args[1:], Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
	}})
}

// exits CODE COMMAND… runs a command and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// edit FROM TO OLD NEW… copies a file with each OLD replaced by its NEW.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	for pair := range slices.Chunk(args[2:], 2) {
		if !strings.Contains(text, pair[0]) {
			ts.Fatalf("%s has no %q", args[0], pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o600))
}

// append FILE TEXT adds text, with no line end, to a file.
func appendText(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+args[1]), 0o600))
}

// simulate logs the plant and the logger of testdata/loop/loop.yaml.
func simulate(rows int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("time,load,backlog,push\n")
	load, backlog := 0.0, 0.0
	for step := range rows {
		push := random.NormFloat64()
		text = fmt.Appendf(text, "%d,%.5f,%.5f,%.5f\n", step, load, backlog, push)
		load, backlog = 0.8*load+0.5*push+0.3*random.NormFloat64(), 0.2*load+0.5*backlog+0.3*random.NormFloat64()
	}
	return text
}

func TestAnInterruptDoesNotWaitForStandardInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	silent, writer := io.Pipe()
	defer writer.Close()
	var out, errs bytes.Buffer
	code := Run(ctx, []string{"evaluate", "-f", "-"}, Streams{In: silent, Out: &out, Err: &errs})
	if code != 1 || out.Len() > 0 || errs.String() != "Error: interrupted\n" {
		t.Errorf("got exit code %d, %q and %q", code, &out, &errs)
	}
}
