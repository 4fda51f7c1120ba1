package sources

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A minutely is a server with a sample of each pod at each minute, which counts the steps that it is asked for.
type minutely struct {
	t     *testing.T
	cache *RangeCache
	Range

	mutex sync.Mutex
	// sample is empty where there is none.
	sample  func(pod string, minute int) string
	labels  string
	partial bool
	status  int
	asked   int
}

func everyMinute(pod string, minute int) string { return strconv.Itoa(len(pod) * minute) }

func newMinutely(t *testing.T) *minutely {
	m := &minutely{t: t, cache: NewRangeCache(1 << 20), sample: everyMinute, status: http.StatusOK}
	m.Range = Range{URL: serve(t, m.answer), Step: time.Minute, UnitLabel: "pod", Queries: map[string]string{"x": "x"}, Since: time.Unix(-7, 0)}
	return m
}

func (m *minutely) answer(w http.ResponseWriter, r *http.Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	start, _ := strconv.Atoi(r.FormValue("start"))
	end, _ := strconv.Atoi(r.FormValue("end"))
	step, _ := strconv.Atoi(r.FormValue("step"))
	m.asked += (end-start)/step + 1
	var series []string
	for _, pod := range []string{"a", "b,\n\"b\""} {
		var points []string
		for at := start; at <= end; at += step {
			if value := m.sample(pod, at/60); value != "" {
				points = append(points, fmt.Sprintf("[%d, %q]", at, value))
			}
		}
		if points != nil {
			series = append(series, fmt.Sprintf(`{"metric": {%s"pod": %q}, "values": [%s]}`, m.labels, pod, strings.Join(points, ",")))
		}
	}
	w.WriteHeader(m.status)
	fmt.Fprintf(w, `{"status": "success", "isPartial": %v, "data": {"resultType": "matrix", "result": [%s]}}`, m.partial, strings.Join(series, ","))
}

// look reads so many minutes, and returns how many steps that asked for.
func (m *minutely) look(caching Caching, secret Secret, minutes int) (log string, asked int, err error) {
	n, r := loopback, m.Range
	n.Caching, r.Until, m.asked = caching, time.Unix(60*int64(minutes)-13, 0), 0
	log, err = read(m.t.Context(), n.Prometheus(r, secret))
	return log, m.asked, err
}

func (m *minutely) resuming() Caching { return Caching{Cache: m.cache, Resume: true} }

// want checks that a look asks for so many steps, and gives what one without a cache does.
func (m *minutely) want(minutes, steps int) {
	m.t.Helper()
	whole, _, wholeErr := m.look(Caching{}, Secret{}, minutes)
	log, asked, err := m.look(m.resuming(), Secret{}, minutes)
	if log != whole || fmt.Sprint(err) != fmt.Sprint(wholeErr) || asked != steps {
		m.t.Errorf("%d minutes asked for %d steps, want %d, and gave %d bytes and %v, want %d and %v", minutes, asked, steps, len(log), err, len(whole), wholeErr)
	}
}

// but is everyMinute with another value, or none, wherever a condition holds.
func but(value string, where func(pod string, minute int) bool) func(string, int) string {
	return func(pod string, minute int) string {
		if where(pod, minute) {
			return value
		}
		return everyMinute(pod, minute)
	}
}

func TestALaterLookAsksForWhatIsNewAndTheOverlap(t *testing.T) {
	const again, everything = 61, 1010 // The overlap has the last row, and the hour before it.
	type samples = func(string, int) string
	for name, c := range map[string]struct {
		before, after samples
		steps         int
	}{
		"growth":                 {everyMinute, everyMinute, again + 10},
		"a series appears":       {but("", func(p string, _ int) bool { return p == "a" }), but("", func(p string, m int) bool { return p == "a" && m < 1005 }), again + 10},
		"a series ends":          {everyMinute, but("", func(p string, m int) bool { return p == "a" && m >= 1000 }), again + 10},
		"the server catches up":  {but("", func(_ string, m int) bool { return m >= 500 }), everyMinute, again + 510},
		"the last step fills up": {but("", func(p string, m int) bool { return p != "a" && m == 999 }), everyMinute, again + 10},
		"a late sample":          {but("", func(p string, m int) bool { return p == "a" && m == 990 }), everyMinute, again + 10 + everything},
		"a late first step":      {but("", func(_ string, m int) bool { return m == 939 }), everyMinute, again + 10 + everything},
		"a corrected sample":     {everyMinute, but("0.5", func(_ string, m int) bool { return m == 939 }), again + 10 + everything},
		"a deleted series":       {everyMinute, but("", func(p string, _ int) bool { return p == "a" }), again + 10 + everything},
		"everything is deleted":  {everyMinute, func(string, int) string { return "" }, again + 10 + everything},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMinutely(t)
			m.sample = c.before
			m.want(1000, 1000)
			m.sample = c.after
			m.want(1010, c.steps)
		})
	}
}

func TestKeptRowsGoOnFromLookToLookUntilAllAreAskedForAgain(t *testing.T) {
	m := newMinutely(t)
	m.want(10, 10)
	m.want(25_000, 25_000) // The overlap begins no earlier than the range.
	for look := 2; look < wholeEvery; look++ {
		m.want(25_000+look/2, 61+1-look%2)
	}
	m.sample = but("", func(_ string, minute int) bool { return minute < 100 })
	m.want(25_010, 25_010)
	m.want(25_010, 61)
	m.want(100+5, 105) // A range that ends before the overlap.
}

func TestKeptRowsServeOnlyTheSameQuestionOfTheSameReader(t *testing.T) {
	for name, change := range map[string]func(*minutely, *Caching, *Secret){
		"namespace":  func(_ *minutely, c *Caching, _ *Secret) { c.Namespace = "other" },
		"evaluation": func(_ *minutely, c *Caching, _ *Secret) { c.Name = "other" },
		"no resume":  func(_ *minutely, c *Caching, _ *Secret) { c.Resume = false },
		"token":      func(_ *minutely, _ *Caching, s *Secret) { s.Data[keyToken] = []byte("other") },
		"tenant":     func(_ *minutely, _ *Caching, s *Secret) { s.Data[keyTenant] = []byte("other") },
		"address":    func(m *minutely, _ *Caching, _ *Secret) { m.URL += "?extra_label=team=other" },
		"query":      func(m *minutely, _ *Caching, _ *Secret) { m.Queries["x"] = "y" },
		"column":     func(m *minutely, _ *Caching, _ *Secret) { m.Queries = map[string]string{"y": "x"} },
		"step":       func(m *minutely, _ *Caching, _ *Secret) { m.Step *= 2 },
		"start":      func(m *minutely, _ *Caching, _ *Secret) { m.Since = m.Since.Add(time.Minute) },
	} {
		m := newMinutely(t)
		caching, secret := m.resuming(), Secret{"reader", map[string][]byte{keyToken: []byte("hush")}}
		_, _, err := m.look(caching, secret, 1000)
		must(t, err)
		change(m, &caching, &secret)
		whole, steps, _ := m.look(Caching{}, secret, 1000)
		if log, asked, err := m.look(caching, secret, 1000); err != nil || log != whole || asked != steps {
			t.Errorf("%s: asked for %d steps of %d, with the error %v", name, asked, steps, err)
		}
	}
}

func TestKeptRowsHideNoFault(t *testing.T) {
	m := newMinutely(t)
	m.partial, m.sample = true, but("", func(_ string, minute int) bool { return minute == 5 })
	m.want(1000, 1000)
	m.partial, m.sample = false, everyMinute
	m.want(1000, 1000)
	m.partial = true
	m.want(1000, 61)
	m.partial, m.status = false, http.StatusForbidden
	m.want(1000, 61)
	m.status, m.labels = http.StatusOK, `"node": "new", `
	if _, _, err := m.look(m.resuming(), Secret{}, 1010); err == nil || !strings.Contains(err.Error(), "several series") {
		t.Errorf("a second series of a kept unit gives %v", err)
	}
	m.labels = ""
	m.want(1010, 71)
}

func TestAQueryThatDependsOnItsRangeIsNotKept(t *testing.T) {
	for query, steps := range map[string]int{
		"x @ end()": 200, "x @ start ( )": 200, "RANGE_AVG(x)": 200, "running_sum #\n(x)": 200, "keep_last_value(x)": 200, "topk_max by (pod) (1, x)": 200,
		"topk(1, x)": 61, "x @ 1700000000": 61, "sum(running_pods) by (pod)": 61, `rate(backend{range="end"}[1m])`: 61,
	} {
		t.Run(query, func(t *testing.T) {
			m := newMinutely(t)
			m.Queries["x"] = query
			m.want(200, 200)
			m.want(200, steps)
		})
	}
}

func TestTheRangeCacheEvictsTheOldestAndKeepsNoLogThatIsTooLarge(t *testing.T) {
	m := newMinutely(t)
	m.sample = func(_ string, minute int) string {
		return fmt.Sprint(rand.New(rand.NewPCG(1, uint64(minute))).Float64())
	}
	m.want(1000, 1000)
	m.cache = NewRangeCache(m.cache.used * 5 / 2)
	for _, look := range []struct {
		query          string
		minutes, steps int
	}{{"a", 1000, 1000}, {"b", 1000, 1000}, {"a", 1000, 61}, {"c", 1000, 1000}, {"a", 1000, 61}, {"b", 1000, 1000}, {"b", 2000, 1061}, {"b", 2000, 2000}, {"a", 1000, 61}} {
		m.Queries["x"] = look.query
		if m.want(look.minutes, look.steps); m.cache.used > m.cache.capacity {
			t.Errorf("%+v leaves %d bytes of %d", look, m.cache.used, m.cache.capacity)
		}
	}
}
