package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/exit"
	"github.com/plangate/plangate/internal/manifest"
)

// An assessor answers one PlanEvaluation.
type assessor func(context.Context, assess.Store, *v1alpha1.PlanEvaluation) assess.Report

// An answer is an evaluation and its report.
type answer struct {
	assess.Report
	evaluation *v1alpha1.PlanEvaluation
}

var errInterrupted = errors.New("interrupted")

// assessing makes cmd answer every PlanEvaluation in the manifests that its flags name.
func assessing(result *exit.Outcome, answerOne assessor, cmd *cobra.Command) *cobra.Command {
	return reporting(cmd, func(evaluations []manifest.Evaluation) (answers []answer, _ error) {
		for _, e := range evaluations {
			a, err := ask(cmd, answerOne, e)
			if err != nil {
				return nil, err
			}
			answers = append(answers, conclude(cmd, result, e, a))
		}
		return answers, nil
	})
}

// reporting gives cmd the flags of evaluate, and has it print the answers, if there are any.
func reporting(cmd *cobra.Command, answerAll func([]manifest.Evaluation) ([]answer, error)) *cobra.Command {
	var (
		paths  []string
		output string
	)
	addManifestFlag(cmd, &paths)
	cmd.Flags().StringVarP(&output, "output", "o", "", "in place of the plain report, print "+formatNames())
	cmd.DisableFlagsInUseLine = true
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return fmt.Errorf("unexpected argument %q; put -f before each manifest", args[0])
		case len(paths) == 0:
			return errors.New("name the manifests with -f FILE, -f DIR or -f -")
		case formats[output] == nil:
			return fmt.Errorf("unknown output format %q; use %s", output, formatNames())
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		evaluations, err := load(cmd.Context(), paths, cmd.InOrStdin())
		if err != nil {
			return err
		}
		answers, err := answerAll(evaluations)
		if len(answers) == 0 {
			return err
		}
		return formats[output](cmd.OutOrStdout(), answers)
	}
	return cmd
}

// ask answers one evaluation, and shows its progress on a terminal.
func ask(cmd *cobra.Command, answerOne assessor, e manifest.Evaluation) (answer, error) {
	ctx, wipe := withProgress(cmd.Context(), cmd.ErrOrStderr())
	defer wipe()
	a := answer{answerOne(ctx, e.Store, e.Object), e.Object}
	if cmd.Context().Err() != nil {
		return answer{}, errInterrupted
	}
	return a, nil
}

// conclude prints an answer's error, and lets it count towards the exit code.
func conclude(cmd *cobra.Command, result *exit.Outcome, e manifest.Evaluation, a answer) answer {
	if a.Err != nil {
		printError(cmd.ErrOrStderr(), locate(e, a))
	}
	*result = max(*result, outcomeOf(a.Report))
	return a
}

// load reads the manifests, which must have an evaluation.
func load(ctx context.Context, paths []string, stdin io.Reader) ([]manifest.Evaluation, error) {
	contents, err := readManifests(ctx, paths, stdin)
	if err == nil && len(contents.Evaluations) == 0 {
		err = fmt.Errorf("found no PlanEvaluation in %s; add the manifest that has one with -f", strings.Join(paths, ", "))
	}
	return contents.Evaluations, err
}

// locate says which evaluation an error is of, and in which file. A fault in another
// object leads with that object, which may be in another file.
func locate(e manifest.Evaluation, a answer) error {
	problem, own := strings.CutPrefix(a.Err.Error(), "PlanEvaluation "+e.Object.Name+": ")
	if !own && assess.NamesObject(a.Err) {
		return fmt.Errorf("%s (needed by PlanEvaluation %s in %s)", problem, a.name(), e.File)
	}
	return fmt.Errorf("%s: PlanEvaluation %s: %s", e.File, a.name(), problem)
}

// name is the evaluation's, after its namespace if it states one.
func (a answer) name() string {
	return strings.TrimPrefix(a.evaluation.Namespace+"/"+a.evaluation.Name, "/")
}
