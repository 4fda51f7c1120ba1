package looplog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func TestRowsAreNamedAlikeHoweverTheyAreRead(t *testing.T) {
	const rows = 9000
	for _, step := range []int{1, -1} { // Backwards, the log is sorted.
		texts := [2][]byte{[]byte("time,x,u\n"), []byte("time,x,u\n\n")}
		for i := range 2 * rows {
			state := map[int]string{7: "", 60: "99", 4200: "99", 8999: "99", rows + 5000: "99"}
			x, odd := state[i]
			if !odd {
				x = "1"
			}
			texts[i/rows] = fmt.Appendf(texts[i/rows], "%d,%s,0\n", step*i, x)
		}
		log := looplog.New(objects.Of("logs", objects.Held("a.csv", texts[0], time.Time{}), objects.Held("b.csv", texts[1], time.Time{})), logtest.XU)
		var lines []int64
		find := func(log evaluation.Log) error {
			lines = nil
			return log.Scan(t.Context(), func(b evaluation.Block) error {
				for i, line := range b.Lines {
					if b.Values[2*i] == 99 {
						lines = append(lines, line)
					}
				}
				return nil
			})
		}
		want := func(how, text string) {
			if got := looplog.NameRows([]string{"a.csv", "b.csv"}, lines); got != text {
				t.Errorf("%s, with step %d: %s, want %s", how, step, got, text)
			}
		}
		_, err := log.Read(t.Context(), func(log evaluation.Log) error {
			return looplog.WithRowCache(log, func(cached evaluation.Log) error {
				if err := find(cached); err != nil {
					return err
				}
				return find(cached)
			})
		})
		logtest.Must(t, err)
		want("from the row cache", "rows 62, 4202 and 9001 of a.csv and row 5003 of b.csv")
		_, err = log.ReadPartition(t.Context(), []string{"b.csv"}, looplog.PartitionParams{Clock: looplog.Clock{Step: 1}, Midway: true}, find)
		logtest.Must(t, err)
		want("in a partition", "row 5003 of b.csv")
	}
}
