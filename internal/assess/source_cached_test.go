package assess

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/sources"
)

// A tankServer is a Prometheus with a row of the tank's log at each minute, and an evaluation that follows it.
type tankServer struct {
	Manifests
	e     *v1alpha1.PlanEvaluation
	cache *sources.RangeCache
	// The server has the rows from retained to arrived, and counts those that it has given.
	retained, arrived, given atomic.Int64
}

func newTankServer(t *testing.T, plan *v1alpha1.Plan) *tankServer {
	s := &tankServer{e: assesstest.Evaluation(), cache: sources.NewRangeCache(1 << 20), Manifests: Manifests{
		PlantModels: map[string]*v1alpha1.PlantModel{"tank": assesstest.Plant()},
		Plans:       map[string]*v1alpha1.Plan{"v1": assesstest.Logger(), "v2": plan},
	}}
	rows, since := strings.Fields(assesstest.Log(assesstest.Rows))[1:], time.Now().Unix()/60-assesstest.Rows-10
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		column := slices.IndexFunc([]string{"time", "level", "valve"}, func(name string) bool { return strings.Contains(r.FormValue("query"), "("+name) })
		start, _ := strconv.ParseInt(r.FormValue("start"), 10, 64)
		end, _ := strconv.ParseInt(r.FormValue("end"), 10, 64)
		var points []string
		for i := max(s.retained.Load(), start/60-since); i < s.arrived.Load() && since+i <= end/60; i++ {
			points = append(points, fmt.Sprintf("[%d, %q]", 60*(since+i), strings.Split(rows[i], ",")[column]))
		}
		if column == 1 {
			s.given.Add(int64(len(points)))
		}
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "matrix", "result": [{"values": [%s]}]}}`, strings.Join(points, ","))
	}))
	t.Cleanup(server.Close)
	s.e.Spec.Interval = &metav1.Duration{Duration: time.Minute}
	s.e.Spec.Logs = &v1alpha1.Logs{Since: new(metav1.Unix(60*since, 0)), Prometheus: &v1alpha1.Prometheus{
		URL: server.URL, Step: metav1.Duration{Duration: time.Minute}, Queries: map[string]v1alpha1.Query{"level": "level", "valve": "valve"},
	}}
	return s
}

// look checks that a look at so many rows is given so many, and finds what one without a cache does.
func (s *tankServer) look(t *testing.T, arrived, given int64) Report {
	t.Helper()
	s.arrived.Store(arrived)
	whole := Evaluate(t.Context(), s, s.e)
	j, err := Resolve(t.Context(), s, s.e)
	if err != nil {
		t.Fatal(err)
	}
	s.given.Store(0)
	r := j.RunCached(t.Context(), s.cache)
	if s.given.Load() != given || r.Finding != whole.Finding || r.Status.Verdict != whole.Status.Verdict || r.Status.Following.Digest != whole.Status.Following.Digest {
		t.Errorf("a look at %d rows was given %d, want %d, and found\n%s\nwant\n%s", arrived, s.given.Load(), given, r.Finding, whole.Finding)
	}
	s.e.Status = r.Status
	return r
}

func TestAHeldPlanAsksPrometheusOnlyForWhatIsNew(t *testing.T) {
	s := newTankServer(t, assesstest.Worse())
	s.look(t, 2900, 2900)
	s.look(t, 2930, 61+30)
	s.cache = sources.NewRangeCache(1 << 20)
	s.look(t, 2960, 2960)
	if r := s.look(t, 3000, 61+40); r.Status.Verdict != v1alpha1.VerdictUnfavourable {
		t.Error(r.Finding)
	}
}

func TestNoPassRestsOnKeptRows(t *testing.T) {
	const few = 100
	for _, removedBeforePass := range []bool{true, false} {
		s := newTankServer(t, assesstest.Better())
		if r := s.look(t, few, few); r.Status.Verdict == v1alpha1.VerdictFavourable {
			t.Fatal(r.Finding)
		}
		resumed := int64(61 + 3000 - few)
		if !removedBeforePass {
			if r := s.look(t, 3000, resumed+3000); r.Status.Verdict != v1alpha1.VerdictFavourable {
				t.Fatal(r.Finding)
			}
			resumed = 0
		}
		s.retained.Store(10)
		if r := s.look(t, 3000, resumed+2990); !r.Rewritten() || r.Status.Verdict != "" {
			t.Errorf("a start that is gone gives %q: %s", r.Status.Verdict, r.Finding)
		}
	}
}

func TestOnlyAnUndecidedVerificationRestsOnKeptRows(t *testing.T) {
	// The log is the logger's, so that a plan just like it can differ from it by no more than noise.
	same := assesstest.Logger()
	same.Name = "v2"
	s := newTankServer(t, same)
	s.e.Spec.RolloutRef, s.e.Spec.Tolerance = &v1alpha1.RolloutRef{Name: "pump"}, 0.2
	window := Window{Since: s.e.Spec.Logs.Since.Time, End: time.Now().Add(time.Hour), Pause: time.Minute}
	look := func(arrived int64, want metav1.ConditionStatus, resumes bool) {
		t.Helper()
		s.arrived.Store(arrived)
		l := ResolveLook(t.Context(), s, s.e, window)
		s.given.Store(0)
		whole, all := l.Run(t.Context()), s.given.Swap(0)
		r := l.RunCached(t.Context(), s.cache)
		s.e.Status = l.Merge(s.e.Status, r.Status)
		if c := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionDelivered); c.Status != want || r.Finding != whole.Finding || (s.given.Load() < all) != resumes {
			t.Errorf("a look at %d rows was given %d of %d, and found %s: %s", arrived, s.given.Load(), all, c.Status, r.Finding)
		}
	}
	look(70, metav1.ConditionUnknown, false)
	look(72, metav1.ConditionUnknown, true)
	end := window.End
	window.End = time.Now()
	look(74, metav1.ConditionUnknown, false)
	window.End = end
	look(3000, metav1.ConditionTrue, false)
	look(3000, metav1.ConditionTrue, false)
}
