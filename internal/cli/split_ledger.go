package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/manifest"
	"github.com/plangate/plangate/internal/shards"
)

const ledgerFile = "plangate.split"

// A ledger is what split leaves in the shared folder for sum and merge, besides the order.
type ledger struct {
	// Evaluation is the name of the one that was split, and Resources the digest of all that it asks.
	Evaluation string          `json:"evaluation"`
	Resources  v1alpha1.Digest `json:"resources"`
	Shards     int             `json:"shards"`
	// Dir is where logs.path starts, as split was told, and Base is the same from the root.
	Dir  string `json:"dir"`
	Base string `json:"base"`
	// Manifests have the evaluation's Secret, and are absent if it has none.
	Manifests []string `json:"manifests,omitempty"`
}

func addFolderFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "dir", "", "the folder that split, sum and merge share")
}

var errNoFolder = errors.New("name the folder that split, sum and merge share with --dir")

func resourcesOf(e *v1alpha1.PlanEvaluation, job *assess.Job) v1alpha1.Digest {
	spec, _ := json.Marshal(e.Spec) // It came from JSON.
	return v1alpha1.DigestOf(fmt.Append(spec, job.Digests))
}

func (l ledger) write(dir string) error {
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ledgerFile), append(text, '\n'), 0o666)
}

// openSplit returns a folder's ledger, and the order that is to be worked.
func openSplit(dir string) (l ledger, order shards.Order, err error) {
	if dir == "" {
		return l, order, errNoFolder
	}
	order, err = shards.Folder(dir).Order()
	var text []byte
	if err == nil {
		text, err = os.ReadFile(filepath.Join(dir, ledgerFile))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s has no order: run plangate split with this --dir first", dir)
	case errors.Is(err, shards.ErrVersion):
		err = fmt.Errorf("%w: run split, sum and merge with one version", err)
	case errors.Is(err, shards.ErrDamaged):
		err = fmt.Errorf("%w; run plangate split again", err)
	case err == nil && (json.Unmarshal(text, &l) != nil || l.Shards < order.Shards):
		err = fmt.Errorf("%s is damaged; run plangate split again", filepath.Join(dir, ledgerFile))
	}
	return l, order, err
}

// among returns the evaluation that was split.
func (l ledger) among(evaluations []manifest.Evaluation) (manifest.Evaluation, error) {
	for _, e := range evaluations {
		if (answer{evaluation: e.Object}).name() == l.Evaluation {
			return e, nil
		}
	}
	return manifest.Evaluation{}, fmt.Errorf("the manifests do not have PlanEvaluation %s, which was split: name the same ones with -f", l.Evaluation)
}

// sumCommands are the lines that work an order.
func sumCommands(dir string, order shards.Order) (text string) {
	for shard := range order.Shards {
		text += fmt.Sprintf("%splangate sum --dir %s --shard %d\n", terminal.Indent, shellWord(dir), shard)
	}
	return text
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// shellWord is a text as a POSIX shell would take it back.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
