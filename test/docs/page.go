// Package docs reads the commands, manifests and links out of the manual, so that tests can try them.
//
// A command is a line of a code block that starts with the program's name, or with "$ " and that
// name. It exits with 0 unless it ends in a comment such as "# exits 2". After "$ ", the line
// below it is the first of its output, of which "…" leaves out the rest. A line with a word in
// capitals, such as FILE, or with "…" is a synopsis and no command.
//
// A manifest is a yaml block with a line "apiVersion: plangate.dev/…". Other blocks are fragments.
package docs

import (
	"regexp"
	"strconv"
	"strings"
)

// A Command is a line for the shell, with what its page says will come of it.
type Command struct {
	Line string
	Exit int
	// Output is how the output starts, or "" if the page shows none.
	Output string
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$|^\n((?: {4}[^\n]*\n)+)")
	continued   = regexp.MustCompile(`\\\n\s*`)
	placeholder = regexp.MustCompile(`…|\s[A-Z]+([\s|/\]]|$)`)
	statedExit  = regexp.MustCompile(`# exits (\d)`)
	apiVersion  = regexp.MustCompile(`(?m)^\s*apiVersion: plangate\.dev/`)
)

// Commands returns a page's commands that run a program, in their order.
func Commands(page, program string) (commands []Command) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		lines := strings.Split(continued.ReplaceAllString(block[2]+block[3], ""), "\n")
		for i, line := range lines {
			line, prompted := strings.CutPrefix(strings.TrimSpace(line), "$ ")
			if !prompted && block[1] != "" && block[1] != "sh" || !strings.HasPrefix(line, program+" ") || placeholder.MatchString(line) {
				continue
			}
			command := Command{Line: line}
			if stated := statedExit.FindStringSubmatch(line); stated != nil {
				command.Exit, _ = strconv.Atoi(stated[1])
			}
			if prompted && !strings.HasPrefix(strings.TrimSpace(lines[i+1]), "$ ") {
				command.Output = strings.TrimSpace(lines[i+1])
			}
			commands = append(commands, command)
		}
	}
	return commands
}

// Shows reports whether output's first line is what the page shows.
func (c Command) Shows(output string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if start, _, cut := strings.Cut(c.Output, "…"); cut || c.Output == "" {
		return strings.HasPrefix(first, start)
	}
	return first == c.Output
}

// Manifests returns a page's blocks of whole plangate resources.
func Manifests(page string) (manifests []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if block[1] == "yaml" && apiVersion.MatchString(block[2]) {
			manifests = append(manifests, block[2])
		}
	}
	return manifests
}
