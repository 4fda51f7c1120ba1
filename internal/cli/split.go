package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/exit"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/manifest"
	"github.com/plangate/plangate/internal/tasks"
)

// errHandedOver ends a run whose task has been left to other processes.
var errHandedOver = errors.New("the order awaits its answers")

// A splitter is the executor that works a listing itself, and leaves the task after it in a folder.
type splitter struct {
	tableFlags
	dir    string
	record splitRecord
	site   assess.Site
	// posted is the task that was left, and err why none could be.
	posted *tasks.Task
	err    error
}

func splitCommand(result *exit.Outcome) *cobra.Command {
	var s splitter
	cmd := &cobra.Command{
		Use:   "split -f FILE|DIR|- --shards N --dir DIR",
		Short: "Share the reading of an evaluation's logs among processes, for any batch system",
		Long: `Share the reading of an evaluation's logs among processes, for any batch system.
It lists the logs' objects and writes an order into a folder, in place of any earlier one.
Then sum works each shard of the order, and merge gives the verdict.`,
		Example: "  plangate split -f manifests/ --shards 8 --dir /shared/pricer-v2",
		Args:    cobra.NoArgs,

		DisableFlagsInUseLine: true,
		RunE:                  func(cmd *cobra.Command, _ []string) error { return s.run(cmd, result) },
	}
	addManifestFlag(cmd, &s.paths)
	s.addNameFlag(cmd)
	addFolderFlag(cmd, &s.dir)
	cmd.Flags().IntVar(&s.record.Partitions, "shards", 0, "the most shards; the default is spec.workers.count")
	return cmd
}

func (s *splitter) run(cmd *cobra.Command, result *exit.Outcome) error {
	e, err := s.find(cmd)
	if err != nil {
		return err
	}
	if workers := e.Object.Spec.Workers; workers != nil && !cmd.Flags().Changed("shards") {
		s.record.Partitions = int(workers.Count)
	}
	if err := s.prepare(e); err != nil {
		return err
	}
	a, err := ask(cmd, s.assess, e)
	switch {
	case err != nil || s.err != nil:
		return cmp.Or(err, s.err)
	case s.posted != nil:
		return s.printNext(cmd.OutOrStdout())
	default: // The listing alone settled it.
		return writeReports(cmd.OutOrStdout(), []assessment{conclude(cmd, result, e, a)})
	}
}

// prepare fills in the record, and clears the folder of an earlier split.
func (s *splitter) prepare(e manifest.Evaluation) error {
	r := &s.record
	r.Evaluation, r.Dir = nameOf(e.Object), e.Store.Dir
	switch from := e.Object.Spec.Logs; {
	case s.dir == "":
		return errNoFolder
	case r.Partitions < 1 || r.Partitions > tasks.MaxCount:
		return fmt.Errorf("--shards must be from 1 to %d", tasks.MaxCount)
	case from != nil && from.Path == "" && from.URL == "":
		return fmt.Errorf("%s: PlanEvaluation %s: spec.logs: only the objects of a path or a url can be shared: run plangate evaluate", e.File, r.Evaluation)
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	rooted := func(path string) string {
		if path == "-" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(here, path)
	}
	r.Base = rooted(r.Dir + string(filepath.Separator))
	if e.Object.Spec.SecretRef() != nil {
		for _, path := range s.paths {
			r.Manifests = append(r.Manifests, rooted(path))
		}
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	return tasks.Folder(s.dir).Clear()
}

func (s *splitter) assess(ctx context.Context, store assess.Store, e *v1alpha1.PlanEvaluation) assess.Report {
	job, err := assess.Resolve(ctx, store, e)
	if err != nil {
		return assess.Failed(e, err)
	}
	s.site, s.record.Resources = store, resourcesOf(e, job)
	return job.WithExecutor(s, s.record.Partitions).SumsOnly().Run(ctx)
}

// Do implements tasks.Executor.
func (s *splitter) Do(ctx context.Context, task tasks.Task, take func(int, []byte) error) error {
	folder := tasks.Folder(s.dir)
	if !task.Listing {
		s.posted, s.err = &task, errors.Join(s.record.write(s.dir), folder.Post(task))
		return errHandedOver
	}
	payload, err := assess.Work(ctx, s.site, task.Content, 0)
	if err != nil {
		return err
	}
	if s.err = folder.Submit(task, 0, payload); s.err != nil {
		return s.err
	}
	return take(0, payload)
}

func (s *splitter) printNext(w io.Writer) error {
	merge := []string{terminal.Indent + "plangate merge"}
	for _, path := range s.paths {
		merge = append(merge, shellWord(path))
	}
	_, err := fmt.Fprintf(w, "Run these, in any order and wherever the folder and the logs can be reached:\n%sThen, for the verdict:\n%s --dir %s\n",
		sumCommands(s.dir, *s.posted), strings.Join(merge, " -f "), shellWord(s.dir))
	return err
}
