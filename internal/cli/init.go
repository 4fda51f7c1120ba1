package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/manifest"
	"github.com/plangate/plangate/internal/sources"
)

// A starter is what init is told and what it finds, for its templates.
type starter struct {
	Name, Path, Time, Unit, Episode  string
	Where                            map[string][]string
	States, Inputs, Actions, Context []string
	Reward, Goal, Action, Propensity string

	Loop     loop.Draft
	Decision assess.TableDraft
}

func initCommand() *cobra.Command {
	var (
		s     starter
		where []string
	)
	cmd := &cobra.Command{
		Use:   "init LOGFILE (--states A,B --actions U | --reward COLUMN)",
		Short: "Print resources that evaluate a starting plan on a log",
		Example: `  plangate init logs.csv --states T1,T2 --actions Q1,Q2 > plan.yaml
  plangate init decisions.csv --reward quality --context task > plan.yaml
  plangate evaluate -f plan.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := s.complete(args, where); err != nil {
				return err
			}
			ctx, wipe := withProgress(cmd.Context(), cmd.ErrOrStderr())
			warning, err := s.draft(ctx)
			wipe()
			if err != nil {
				return err
			}
			if warning != "" {
				_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s\n", terminal.Printable(warning))
			}
			var text bytes.Buffer
			if err := starterTemplate.Execute(&text, s); err != nil {
				return err
			}
			if _, err := manifest.Read([]string{"-"}, bytes.NewReader(text.Bytes())); err != nil {
				return fmt.Errorf("these columns make no valid resources: %s", strings.TrimPrefix(err.Error(), "standard input: "))
			}
			_, err = text.WriteTo(cmd.OutOrStdout())
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&s.States, "states", nil, "the columns that a feedback plan steers")
	flags.StringSliceVar(&s.Actions, "actions", nil, "the columns that it sets")
	flags.StringSliceVar(&s.Inputs, "inputs", nil, "the columns that move the states and that no plan affects, such as a load")
	flags.StringVar(&s.Reward, "reward", "", "for a log of decisions, the column of each one's outcome")
	flags.StringVar(&s.Goal, "goal", "Maximize", "Maximize or Minimize the reward")
	flags.StringVar(&s.Action, "action", "", "the column of the decisions, if it is not called action")
	flags.StringVar(&s.Propensity, "propensity", "", "the column of their probabilities, if it is not called propensity")
	flags.StringSliceVar(&s.Context, "context", nil, "the columns that a decision may depend on")
	flags.StringVar(&s.Time, "time", "", "the column of times, if it is not called time or timestamp")
	flags.StringVar(&s.Unit, "unit", "", "the column that tells devices or users apart, if it is not called unit")
	flags.StringVar(&s.Episode, "episode", "", "the column that tells runs apart, if it is not called episode")
	flags.StringArrayVar(&where, "where", nil, "keep only rows with COLUMN=VALUE; repeat it for more values or columns")
	flags.StringVar(&s.Name, "name", "", "the start of the resources' names, in place of the file's name")
	for _, ofLoops := range []string{"states", "actions", "inputs"} {
		for _, ofDecisions := range []string{"reward", "goal", "action", "propensity", "context"} {
			cmd.MarkFlagsMutuallyExclusive(ofLoops, ofDecisions)
		}
	}
	return cmd
}

// complete checks the flags, and adds what follows from them.
func (s *starter) complete(args, where []string) error {
	switch {
	case len(args) != 1 || args[0] == "-":
		return errors.New("name one log: a file, a folder, or a glob in quotes")
	case s.Reward == "" && (len(s.States) == 0 || len(s.Actions) == 0):
		return errors.New("name the log's columns with --states and --actions or, for a log of decisions, with --reward")
	case s.Goal != "Maximize" && s.Goal != "Minimize":
		return fmt.Errorf("--goal is %q; use Maximize or Minimize", s.Goal)
	}
	for _, column := range s.Context {
		if name := strings.TrimSpace(column); name == "" || strings.EqualFold(name, s.Reward) || strings.EqualFold(name, cmp.Or(s.Action, "action")) {
			return fmt.Errorf("--context has %q, and takes only columns that are known before the decision", column)
		}
	}
	s.Path, s.Where = args[0], map[string][]string{}
	s.Name = cmp.Or(s.Name, nameOfFile(s.Path))
	if len(validation.IsDNS1123Label(s.Name)) > 0 {
		return fmt.Errorf("--name is %q; use at most 63 lower-case letters, digits and inner hyphens", s.Name)
	}
	for _, pair := range where {
		column, value, ok := strings.Cut(pair, "=")
		if !ok || column == "" {
			return fmt.Errorf("--where is %q; write COLUMN=VALUE", pair)
		}
		s.Where[column] = append(s.Where[column], value)
	}
	return nil
}

var nameWord = regexp.MustCompile(`[a-z0-9]+`)

func nameOfFile(path string) string {
	stem, _, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
	name := strings.Join(nameWord.FindAllString(stem, -1), "-")
	return cmp.Or(strings.TrimSuffix(name[:min(len(name), 40)], "-"), "logs")
}

// draft reads the log, and says so if it can evaluate no plan.
func (s *starter) draft(ctx context.Context) (warning string, err error) {
	source := sources.Path(".", s.Path)
	if s.Reward == "" {
		s.Loop, err = assess.DraftLoop(ctx, source, s.States, s.Inputs, logs.Columns{Actions: s.Actions, Time: s.Time, Unit: s.Unit, Episode: s.Episode, Where: s.Where})
		if r := s.Loop.Refusal; r != nil {
			warning = fmt.Sprintf("these logs can evaluate no plan (%s). %s %s", r.Reason, r.Finding, r.Remedy)
		}
		return warning, err
	}
	s.Decision, err = assess.DraftTable(ctx, source, logs.DecisionColumns{
		Reward: s.Reward, Action: s.Action, Propensity: s.Propensity, Context: s.Context, Time: s.Time, Unit: s.Unit, Episode: s.Episode, Where: s.Where,
	})
	if !s.Decision.Explores {
		warning = "every propensity is 1, so these logs cannot show what another decision would earn. Choose a share of the actions at random, and log their probabilities."
	}
	return warning, err
}
