package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plangate/plangate/internal/sources"
)

func TestASecondLookAtPrometheusGetsFewPointsAndTheSameLog(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * time.Hour
	var samples strings.Builder
	for _, pod := range []string{"a", "b"} {
		for i, total := int64(0), int64(0); i < int64((week+time.Hour)/time.Minute); i++ {
			if total += i * i % 97; i%500 > 2 {
				fmt.Fprintf(&samples, "x{pod=%q} %d %d\n", pod, total, epoch.Unix()+60*i-7)
			}
		}
	}
	withEachRangeServer(t, samples.String(), func(t *testing.T, address string) {
		var points atomic.Int64
		counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer, err := askServer(t, http.MethodGet, address+r.URL.RequestURI(), "")
			if err != nil {
				t.Error(err)
			}
			points.Add(int64(strings.Count(answer, `"]`)))
			fmt.Fprint(w, answer)
		}))
		defer counter.Close()
		look := func(caching sources.Caching, length time.Duration) ([]byte, int64) {
			found, err := sources.Network{Personal: true, Caching: caching}.Prometheus(sources.Range{
				URL: counter.URL, Step: time.Minute, UnitLabel: "pod", Since: epoch, Until: epoch.Add(length),
				Queries: map[string]string{"x": "x", "rate": "sum by (pod) (rate(x[5m]))", "peak": "max_over_time(irate(x[3m])[10m:1m])"},
			}, sources.Secret{}).List(t.Context())
			must(t, err)
			reader, err := found[0].Open(t.Context())
			must(t, err)
			defer reader.Close()
			log, err := io.ReadAll(reader)
			must(t, err)
			return log, points.Swap(0)
		}
		caching := sources.Caching{Cache: sources.NewRangeCache(16 << 20), Resume: true}
		_, first := look(caching, week)
		log, second := look(caching, week+5*time.Minute)
		whole, _ := look(sources.Caching{}, week+5*time.Minute)
		t.Logf("the first look got %d points, and the second %d", first, second)
		if !bytes.Equal(log, whole) || second == 0 || second > first/100 {
			t.Errorf("the second look gave %d bytes, and one without a cache %d", len(log), len(whole))
		}
	})
}
