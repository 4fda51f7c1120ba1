package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/manifest"
)

// A question holds the flags of a command that answers one PlanEvaluation with a table.
type question struct {
	paths        []string
	name, output string
}

func (q *question) addFlags(cmd *cobra.Command) {
	addManifestFlag(cmd, &q.paths)
	q.addNameFlag(cmd)
	cmd.Flags().StringVarP(&q.output, "output", "o", "", "json, in place of a table")
}

func (q *question) addNameFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&q.name, "evaluation", "", "the PlanEvaluation that asks the question, as NAME or NAMESPACE/NAME, if there are several")
}

func addManifestFlag(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "filename", "f", nil, "a manifest, a folder of them, or - for standard input; may be repeated")
}

// readManifests does not wait for a terminal or a pipe once ctx is done.
func readManifests(ctx context.Context, paths []string, stdin io.Reader) (manifest.Contents, error) {
	if len(paths) == 0 {
		return manifest.Contents{}, errors.New("name the manifests with -f FILE, -f DIR or -f -")
	}
	var contents manifest.Contents
	done := make(chan error, 1)
	go func() {
		var err error
		contents, err = manifest.Read(paths, stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return manifest.Contents{}, errInterrupted
	case err := <-done:
		return contents, err
	}
}

// find returns the one evaluation that the flags mean.
func (q *question) find(cmd *cobra.Command) (manifest.Evaluation, error) {
	if q.output != "" && q.output != "json" {
		return manifest.Evaluation{}, fmt.Errorf("unknown output format %q; use json", q.output)
	}
	all, err := load(cmd.Context(), q.paths, cmd.InOrStdin())
	if err != nil {
		return manifest.Evaluation{}, err
	}
	var (
		names []string
		meant []manifest.Evaluation
	)
	for _, e := range all {
		name := answer{evaluation: e.Object}.name()
		if names = append(names, name); slices.Contains([]string{"", name, e.Object.Name}, q.name) {
			meant = append(meant, e)
		}
	}
	if len(meant) != 1 {
		return manifest.Evaluation{}, fmt.Errorf("--evaluation must name one of the PlanEvaluations: %s", strings.Join(names, ", "))
	}
	return meant[0], nil
}

// write prints the answer as JSON, or its sections.
func (q *question) write(w io.Writer, value any, parts ...terminal.Section) error {
	if q.output == "json" {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	var texts []string
	for _, s := range parts {
		if len(s.Lines) > 0 {
			texts = append(texts, s.String())
		}
	}
	_, err := io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

// aligned lines up rows whose cells are separated by tabs.
func aligned(rows []string) []string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	_, _ = io.WriteString(columns, strings.Join(rows, "\n")) // A Builder takes every write.
	_ = columns.Flush()
	return strings.Split(text.String(), "\n")
}
