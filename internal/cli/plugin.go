package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// addPlugin adds the commands that talk to a cluster and, when kubectl runs the program, says so in its help.
func addPlugin(root *cobra.Command, result *outcome) {
	root.AddCommand(statusCommand(), waitCommand(result), overrideCommand(), versionCommand())
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl plangate"}
	}
}
