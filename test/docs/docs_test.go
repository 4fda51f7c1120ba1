package docs

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plangate/plangate/internal/cli"
	"github.com/plangate/plangate/internal/manifest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"plangate": func() {
		os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
	}})
}

const root = "../.."

// pages returns the text of each page by its path from the root of the repository.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func TestTheCommandsDoWhatTheirPagesSay(t *testing.T) {
	needsCluster, total := regexp.MustCompile(`^plangate (status|wait|override) `), 0
	for name, page := range pages(t) {
		commands := slices.DeleteFunc(Commands(page, "plangate"), func(c Command) bool { return needsCluster.MatchString(c.Line) })
		if total += len(commands); len(commands) == 0 {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
				t.Fatal(err)
			}
			for _, c := range commands {
				t.Log(c.Line)
				shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", c.Line)
				shell.Dir = dir
				out, err := shell.CombinedOutput()
				if shell.ProcessState.ExitCode() != c.Exit || !c.Shows(string(out)) {
					t.Errorf("want exit code %d and the first line %q, got %v and:\n%s", c.Exit, c.Output, err, out)
				}
			}
		})
	}
	if total == 0 {
		t.Error("no page has a command")
	}
}

func TestTheManifestsAreValid(t *testing.T) {
	total := 0
	for name, page := range pages(t) {
		for _, text := range Manifests(page) {
			total++
			if _, err := manifest.Read([]string{"-"}, strings.NewReader(text)); err != nil {
				t.Errorf("%s: %v, in:\n%s", name, err, text)
			}
		}
	}
	if total == 0 {
		t.Error("no page has a manifest")
	}
}

func TestCommandsAreToldFromSynopsesAndProse(t *testing.T) {
	page := "plangate is prose.\n\n    plangate evaluate -f FILE|DIR\n    plangate one \\\n      --more\n\n" +
		"```console\n$ plangate two  # exits 2\nplangate says …\n$ plangate three …\n```\n"
	want := []Command{{Line: "plangate one --more"}, {Line: "plangate two  # exits 2", Exit: 2, Output: "plangate says …"}}
	if got := Commands(page, "plangate"); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if c := want[1]; !c.Shows("plangate says no\n") || c.Shows("Error\nplangate says no\n") {
		t.Error("the output's first line is not what is compared")
	}
}
