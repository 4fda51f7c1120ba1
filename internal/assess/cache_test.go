package assess

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/partition"
)

// longRows is more than a head has.
const longRows = 40_000

func newCache() *partition.SumsCache { return partition.NewSumsCache(64 << 20) }

func (b *bucket) follow() { b.e.Spec.Interval = &metav1.Duration{Duration: time.Minute} }

// look evaluates with the cache, checks which files that read and that a run without it
// agrees, and stores the status.
func (b *bucket) look(t *testing.T, cache *partition.SumsCache, workers int, reads ...string) Report {
	t.Helper()
	got := b.run(t, cache, workers)
	if read := b.read(); !slices.Equal(read, reads) {
		t.Errorf("read %q, want %q", read, reads)
	}
	want := b.run(t, nil, 0)
	wantSame(t, got, want)
	if got.Status.Following != nil && (got.Status.Following.Digest != want.Status.Following.Digest || got.Status.Following.Objects != want.Status.Following.Objects) {
		t.Errorf("following %+v, want %+v", got.Status.Following, want.Status.Following)
	}
	b.read()
	b.e.Status = got.Status
	return got
}

func TestALookReadsOnlyNewAndChangedFiles(t *testing.T) {
	for i, shape := range []tankShape{
		{}, {timed: true, holes: true, horizon: 5}, {input: true}, {episodeRows: 70, horizon: 5},
		{units: 3, interleaved: true, horizon: 5}, {units: 100, timed: true, interleaved: true},
	} {
		workers := 2 * (i % 2)
		t.Run(fmt.Sprintf("%+v %d", shape, workers), func(t *testing.T) {
			b, cache := shape.bucket(t), newCache()
			b.follow()
			header, rows := shape.log(rand.New(rand.NewPCG(1, 9)), longRows+2000)
			write := func(length int, places ...int) []string { return b.cut(header, rows[:longRows+length], places) }

			b.look(t, cache, workers, write(3, longRows-500)...)
			b.look(t, cache, workers)
			b.look(t, cache, workers, write(404, longRows-500, longRows+3)[2])
			b.look(t, cache, workers, write(707, longRows-500, longRows+3)[2])
			b.look(t, cache, workers, write(1200, longRows-500, longRows+3, longRows+909)[2:]...)
			b.look(t, cache, workers, write(1500, longRows-500, longRows+3, longRows+909)[2:]...)
			b.look(t, cache, workers, write(2000, longRows-500, longRows+3, longRows+909)[3])
		})
	}
}

func TestAFileThatGrowsFromTheFirstLookCostsOneMoreScan(t *testing.T) {
	b, cache := newBucket(t), newCache()
	b.follow()
	header, rows := tankShape{}.log(rand.New(rand.NewPCG(1, 9)), longRows+300)
	b.look(t, cache, 0, b.cut(header, rows[:longRows+100], []int{longRows})...)
	b.look(t, cache, 0, b.cut(header, rows[:longRows+200], []int{longRows})...)
	b.look(t, cache, 0, b.cut(header, rows, []int{longRows})[1])
}

func TestACacheHidesNoRewriting(t *testing.T) {
	for name, spoil := range map[string]func(files map[string]string){
		"changed": func(files map[string]string) {
			files["part-1.csv"] = strings.Replace(files["part-1.csv"], "0.", "1.", 1)
		},
		"removed":   func(files map[string]string) { delete(files, "part-0.csv") },
		"truncated": func(files map[string]string) { files["part-1.csv"] = "region,level,load,valve\n" },
		"changed and grown": func(files map[string]string) {
			files["part-1.csv"] = strings.Replace(files["part-1.csv"], "0.", "1.", 1) + "eu,1,1,1\n"
		},
	} {
		for _, workers := range []int{0, 2} {
			t.Run(fmt.Sprint(name, workers), func(t *testing.T) {
				b, cache := newBucket(t), newCache()
				b.follow()
				header, rows := tankShape{}.log(rand.New(rand.NewPCG(1, 9)), longRows+300)
				b.cut(header, rows, []int{longRows})
				b.e.Status = b.run(t, cache, workers).Status
				wantState(t, b.e.Status, "Ready", "Favourable", "")
				spoil(b.files)
				wantState(t, b.run(t, cache, workers).Status, "Stalled", v1alpha1.ReasonLogsRewritten, "")
			})
		}
	}
}

func TestAFollowerThatLagsSharesTheSums(t *testing.T) {
	b, cache := newBucket(t), newCache()
	b.follow()
	header, rows := tankShape{}.log(rand.New(rand.NewPCG(1, 9)), longRows+300)
	b.look(t, cache, 0, b.cut(header, rows[:longRows+100], []int{longRows})...)
	lagging := b.e.Status
	b.look(t, cache, 0, b.cut(header, rows, []int{longRows})...)
	b.e.Status = lagging
	b.look(t, cache, 0, "part-1.csv")
}

func TestEvaluationsOfOneLogShareAScan(t *testing.T) {
	b, cache := newBucket(t), newCache()
	b.files["log.csv"] = assesstest.Log(longRows)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { b.run(t, cache, 0) })
	}
	// One opening each for the head, the sums, and to confirm that nothing changed meanwhile.
	if runs.Wait(); b.opened["log.csv"] > 3 {
		t.Errorf("the file was opened %d times", b.opened["log.csv"])
	}
	b.read()
	b.Plans["v2"], b.e.Spec.Cost.R = assesstest.Worse(), v1alpha1.Matrix{{0.3}}
	wantState(t, b.look(t, cache, 0).Status, "Stalled", "Unfavourable", "")

	b.e.Spec.Horizon = 3
	b.look(t, cache, 0, "log.csv")
	b.e.Namespace = "other"
	b.look(t, cache, 0, "log.csv")
	b.e.Spec.Logs.SecretRef = &v1alpha1.Reference{Name: "other"}
	b.look(t, cache, 0, "log.csv")
	b.e.Spec.Logs.Columns.Rename = map[string]v1alpha1.ColumnName{"level": "valve", "valve": "level"}
	b.look(t, cache, 0, "log.csv")
	b.files["log.csv"] = assesstest.Changing(longRows, 0, 0.4)
	b.look(t, cache, 0, "log.csv")
}

func TestOnlyAStrongAndSettledETagSparesADownload(t *testing.T) {
	for _, c := range []struct {
		tag   string
		age   time.Duration
		query string
		kept  bool
	}{{`"1"`, time.Hour, "", true}, {`"1"`, time.Hour, "?other", false}, {`W/"1"`, time.Hour, "", false}, {`"1"`, 0, "", false}, {"", time.Hour, "", false}} {
		var content atomic.Pointer[string]
		now := time.Now()
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", c.tag)
			w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
			http.ServeContent(w, r, "", now.Add(-c.age), strings.NewReader(*content.Load()))
		}))
		b, cache := newBucket(t), newCache()
		// The server changes neither its tag nor its length, so the rows show whether the log was read again.
		rowsRead := func(rows int, query string) int64 {
			log := assesstest.Log(rows)
			content.Store(new(log + strings.Repeat("\n", len(assesstest.Log(2000))-len(log))))
			b.e.Spec.Logs = &v1alpha1.Logs{URL: server.URL + "/log.csv" + query}
			return b.run(t, cache, 0).Status.Inputs.Logs.RowsRead
		}
		if first, second := rowsRead(1000, ""), rowsRead(2000, c.query); (first == second) != c.kept {
			t.Errorf("%+v: %d rows, then %d", c, first, second)
		}
		server.Close()
	}
}
