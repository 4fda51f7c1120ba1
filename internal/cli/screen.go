package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/plangate/plangate/internal/report"
)

// A screen is what an output can show besides text. A pipe is the zero screen.
type screen struct{ drawing, colour bool }

func screenOf(w io.Writer) screen {
	file, ok := w.(*os.File)
	drawing := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return screen{drawing, drawing && os.Getenv("NO_COLOR") == ""}
}

var toneColours = map[report.Tone]string{report.Good: "\x1b[1;32m", report.Unsure: "\x1b[1;33m", report.Bad: "\x1b[1;31m"}

func (s screen) paint(tone report.Tone, text string) string {
	if !s.colour {
		return text
	}
	return toneColours[tone] + text + "\x1b[0m"
}
