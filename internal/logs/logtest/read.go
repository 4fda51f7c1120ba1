package logtest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ListDecisions reads a log, and writes each row with write.
func ListDecisions(ctx context.Context, d *decisionlog.Log, write func(decision.Row) string) (string, logs.Summary, error) {
	var all []string
	summary, err := d.Read(ctx, func(log decision.Log) error {
		all = nil
		return log.Scan(ctx, func(rows []decision.Row) error {
			for _, r := range rows {
				all = append(all, write(r))
			}
			return nil
		})
	})
	return strings.Join(all, "; "), summary, err
}

// XU reads the state x and the action u.
var XU = looplog.Columns{Observed: []string{"x"}, Actions: []string{"u"}}

// Followed is XU in a log that may still be written.
var Followed = looplog.Columns{Observed: XU.Observed, Actions: XU.Actions, Options: format.Options{Followed: true}}

// Describe reads a log, and writes each block as "link unit.episode@tick values".
func Describe(ctx context.Context, l *looplog.Log) (string, logs.Summary, error) {
	var blocks []string
	summary, err := l.Read(ctx, func(log evaluation.Log) error {
		blocks = nil
		return log.Scan(ctx, func(b evaluation.Block) error {
			link := [...]string{evaluation.Starts: "starts", evaluation.Continues: "continues", evaluation.Resumes: "resumes"}[b.Link]
			blocks = append(blocks, fmt.Sprintf("%s %d.%d@%d %v", link, b.Unit, b.Episode, b.Tick, b.Values))
			return nil
		})
	})
	return strings.Join(blocks, "; "), summary, err
}

// Tuned is a log that is read in pieces of other sizes.
func Tuned(source objects.Source, columns looplog.Columns, t logs.Tuning) *looplog.Log {
	l := looplog.New(source, columns)
	l.Reader = logs.NewReader(source, columns.Selection(), t)
	return l
}

// TextLog is the text as the file log.csv, read by XU.
func TextLog(text string) *looplog.Log {
	return looplog.New(objects.Bytes("log.csv", []byte(text)), XU)
}
