package cli

import (
	"context"
	"io"
	"os"
	"path"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/terminal"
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

// longRead is how long an evaluation runs before it shows its progress.
const longRead = time.Second

// A progress shows one bar, for the pass over a file that began last.
type progress struct {
	out  io.Writer
	from time.Time

	mutex   sync.Mutex
	current *pass
	bar     *progressbar.ProgressBar
}

// withProgress makes long reads draw a bar on w, if that is a terminal. Call wipe before writing to it.
func withProgress(ctx context.Context, w io.Writer) (_ context.Context, wipe func()) {
	if !screenOf(w).drawing {
		return ctx, func() {}
	}
	p := &progress{out: w, from: time.Now().Add(longRead)}
	return assess.Watching(ctx, p.watch), func() { p.show(nil) }
}

// A pass counts the bytes of one reading of a file.
type pass struct {
	*progress
	name       string
	size, read int64
}

func (p *progress) watch(name string, size int64) io.Writer {
	next := &pass{progress: p, name: assess.Clip(terminal.Printable(path.Base(name)), 32), size: size}
	if size == 0 {
		next.size = -1
	}
	p.show(next)
	return next
}

// show wipes the bar, and hands it to a pass, which may be nil.
func (p *progress) show(next *pass) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	p.current, p.bar = next, nil
}

// Write never fails: a bar that cannot be drawn is no reason to stop reading.
func (p *pass) Write(read []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.read += int64(len(read)); p.current != p || time.Now().Before(p.from) {
		return len(read), nil
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(p.size, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription("Reading "+p.name),
			progressbar.OptionSetWidth(24), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set64(p.read)
	return len(read), nil
}
