package cli

import (
	"context"
	"io"
	"path"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/cli/terminal"
)

// longRead is how long an evaluation runs before it shows its progress.
const longRead = time.Second

// A progress shows one bar, for the reading of a file that began last.
type progress struct {
	out  io.Writer
	from time.Time

	mutex   sync.Mutex
	current *fileRead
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

// A fileRead counts the bytes of one reading of a file.
type fileRead struct {
	*progress
	name       string
	size, read int64
}

func (p *progress) watch(name string, size int64) io.Writer {
	next := &fileRead{progress: p, name: assess.Clip(terminal.Printable(path.Base(name)), 32), size: size}
	if size == 0 {
		next.size = -1
	}
	p.show(next)
	return next
}

// show wipes the bar, and hands it to a reading, which may be nil.
func (p *progress) show(next *fileRead) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	p.current, p.bar = next, nil
}

// Write never fails: a bar that cannot be drawn is no reason to stop reading.
func (p *fileRead) Write(read []byte) (int, error) {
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
