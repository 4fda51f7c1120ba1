package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/shards"
)

func sumCommand() *cobra.Command {
	var (
		dir, index string
		paths      []string
	)
	cmd := &cobra.Command{
		Use:   "sum --dir DIR --shard I",
		Short: "Work one shard of the order that split wrote",
		Long: `Work one shard of the order that split wrote, and put its answer in the folder.
A shard may run any number of times, and counts once. A fault in the logs is part of the
answer, and merge reports it. The logs and the Secret are found where split found them,
or else from the manifests in -f.`,
		Example: "  plangate sum --dir /shared/pricer-v2 --shard 3",
		Args:    cobra.NoArgs,

		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, order, err := openSplit(dir)
			if err != nil {
				return err
			}
			shard, err := strconv.Atoi(cmp.Or(index, os.Getenv(shards.IndexVariable)))
			if err != nil || shard < 0 || shard >= l.Shards {
				return fmt.Errorf("--shard, or else $%s, must be from 0 to %d", shards.IndexVariable, l.Shards-1)
			}
			if shard >= order.Shards {
				cmd.PrintErrf("Shard %d has nothing to do: the order ends with shard %d.\n", shard, order.Shards-1)
				return nil
			}
			site, err := l.site(cmd, paths)
			if err != nil {
				return err
			}
			payload, err := assess.Work(cmd.Context(), site, order.Content, shard)
			if cmd.Context().Err() != nil {
				return errInterrupted
			} else if err != nil {
				return err
			}
			return shards.Folder(dir).Answer(order, shard, payload)
		},
	}
	addFolderFlag(cmd, &dir)
	addManifestFlag(cmd, &paths)
	cmd.Flags().StringVar(&index, "shard", "", "the shard's `number`, from 0; the default is $"+shards.IndexVariable)
	return cmd
}

// site returns the Secrets and paths of the manifests, or without any those of the split.
func (l ledger) site(cmd *cobra.Command, paths []string) (assess.Site, error) {
	own := len(paths) > 0
	if !own {
		paths = l.Manifests
	}
	switch {
	case len(paths) == 0:
		return movedSite{assess.Manifests{Dir: l.Base}, l.Dir}, nil
	case !own && slices.Contains(paths, "-"):
		return nil, fmt.Errorf("split read standard input, and keeps no Secret: name the manifests of PlanEvaluation %s with -f", l.Evaluation)
	}
	evaluations, err := load(cmd.Context(), paths, cmd.InOrStdin())
	if err != nil {
		return nil, fmt.Errorf("%w (sum needs the manifests here, or others named with -f)", err)
	}
	e, err := l.among(evaluations)
	return movedSite{e.Store, l.Dir}, err
}

// A movedSite finds files from its own folder, but names them as split did.
type movedSite struct {
	assess.Manifests
	named string
}

// Path implements assess.Site.
func (s movedSite) Path(path string) logs.Source {
	source := s.Manifests.Path(path)
	if filepath.IsAbs(path) {
		return source
	}
	return logs.Source{Name: filepath.Join(s.named, path), List: func(ctx context.Context) ([]logs.Object, error) {
		objects, err := source.List(ctx)
		for i := range objects {
			within, _ := filepath.Rel(s.Dir, objects[i].Name) // It was joined to that folder.
			objects[i].Name = filepath.Join(s.named, within)
		}
		return objects, err
	}}
}
