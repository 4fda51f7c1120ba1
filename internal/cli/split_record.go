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
	"github.com/plangate/plangate/internal/tasks"
)

const recordFile = "plangate.split"

// A splitRecord is what split leaves in the shared folder for sum and merge, besides the task.
type splitRecord struct {
	// Evaluation is the name of the one that was split, and Resources the digest of all that it asks.
	Evaluation string          `json:"evaluation"`
	Resources  v1alpha1.Digest `json:"resources"`
	Partitions int             `json:"shards"`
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

func (r splitRecord) write(dir string) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, recordFile), append(text, '\n'), 0o666)
}

// openSplit returns a folder's record, and the task that is to be worked.
func openSplit(dir string) (r splitRecord, task tasks.Task, err error) {
	if dir == "" {
		return r, task, errNoFolder
	}
	task, err = tasks.Folder(dir).Task()
	var text []byte
	if err == nil {
		text, err = os.ReadFile(filepath.Join(dir, recordFile))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s has no order: run plangate split with this --dir first", dir)
	case errors.Is(err, tasks.ErrVersion):
		err = fmt.Errorf("%w: run split, sum and merge with one version", err)
	case errors.Is(err, tasks.ErrDamaged):
		err = fmt.Errorf("%w; run plangate split again", err)
	case err == nil && (json.Unmarshal(text, &r) != nil || r.Partitions < task.Count):
		err = fmt.Errorf("%s is damaged; run plangate split again", filepath.Join(dir, recordFile))
	}
	return r, task, err
}

// among returns the evaluation that was split.
func (r splitRecord) among(evaluations []manifest.Evaluation) (manifest.Evaluation, error) {
	for _, e := range evaluations {
		if nameOf(e.Object) == r.Evaluation {
			return e, nil
		}
	}
	return manifest.Evaluation{}, fmt.Errorf("the manifests do not have PlanEvaluation %s, which was split: name the same ones with -f", r.Evaluation)
}

// sumCommands are the lines that work a task.
func sumCommands(dir string, task tasks.Task) (text string) {
	for index := range task.Count {
		text += fmt.Sprintf("%splangate sum --dir %s --shard %d\n", terminal.Indent, shellWord(dir), index)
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
