package looplog_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
)

func TestARowCacheReplaysTheFirstWholeScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("unit,episode,time,x,u\n")
	for i := range 30_000 {
		action := fmt.Sprint(random.Float64())
		if random.IntN(20) == 0 {
			action = ""
		}
		text = fmt.Appendf(text, "%d,%d,%d,%g,%s\n", i/1000, i/50, i+3*(i/17), random.NormFloat64(), action)
	}
	log, scans := logtest.TextLog(string(text)), 0
	counted := looplog.Scanner(func(ctx context.Context, visit func(evaluation.Block) error) error {
		scans++
		return log.Scan(ctx, visit)
	})
	logtest.Must(t, looplog.WithRowCache(counted, func(cached evaluation.Log) error {
		stop := errors.New("enough")
		if err := cached.Scan(t.Context(), func(evaluation.Block) error { return stop }); !errors.Is(err, stop) {
			t.Errorf("a scan that was stopped gave %v", err)
		}
		var seen [3]strings.Builder
		for i := range seen {
			logtest.Must(t, cached.Scan(t.Context(), func(b evaluation.Block) error {
				_, err := fmt.Fprintln(&seen[i], b)
				return err
			}))
			if seen[i].Len() < len(text)/2 || seen[i].String() != seen[0].String() {
				t.Errorf("scan %d has other blocks", i)
			}
		}
		return nil
	}))
	if scans != 2 {
		t.Errorf("the log was scanned %d times", scans)
	}
}
