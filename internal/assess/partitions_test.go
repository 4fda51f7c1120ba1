package assess

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/partition"
	"github.com/plangate/plangate/internal/tasks"
)

// A bucket is a scene whose log is files in memory, and an executor that works in this process.
type bucket struct {
	scene
	files map[string]string

	mutex sync.Mutex
	// opened has the files that were read, and rounds the number of partitions in each task.
	opened map[string]int
	rounds []int
	// listed, if set, is called between a listing and its partitions.
	listed func()
}

func newBucket(t testing.TB) *bucket {
	b := &bucket{scene: newScene(t), files: map[string]string{}, opened: map[string]int{}}
	b.e.Spec.Logs = &v1alpha1.Logs{Path: "logs"}
	return b
}

func (b *bucket) Path(path string) objects.Source {
	var listing []objects.Object
	for name, content := range b.files {
		o := objects.Held(name, []byte(content), time.Time{})
		open := o.Open
		o.Version, o.Open = string(v1alpha1.DigestOf([]byte(content))), func(ctx context.Context) (io.ReadCloser, error) {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			b.opened[name]++
			return open(ctx)
		}
		listing = append(listing, o)
	}
	return objects.Of(path, listing...)
}

func (b *bucket) Do(ctx context.Context, task tasks.Task, take func(int, []byte) error) error {
	if !task.Listing {
		b.rounds = append(b.rounds, task.Count)
	}
	if !task.Listing && b.listed != nil {
		b.listed()
	}
	return assesstest.Executor(func(ctx context.Context, content []byte, index int) ([]byte, error) {
		return Work(ctx, b, content, index)
	}).Do(ctx, task, take)
}

// run evaluates with a cache, which may be nil, and with so many workers, which may be none.
func (b *bucket) run(t *testing.T, cache *partition.SumsCache, workers int) Report {
	t.Helper()
	j, err := Resolve(t.Context(), b, b.e)
	if err != nil {
		t.Fatal(err)
	}
	if workers > 0 {
		j = j.WithExecutor(b, workers)
	}
	return j.WithCache(cache).Run(t.Context())
}

// read lists the files that were read since it was last called.
func (b *bucket) read() []string {
	defer clear(b.opened)
	return slices.Sorted(maps.Keys(b.opened))
}

// cut puts rows into files at the given places, and returns the files' names.
func (b *bucket) cut(header string, rows []string, places []int) (names []string) {
	from := 0
	for i, to := range append(places, len(rows)) {
		names = append(names, fmt.Sprintf("part-%d.csv", i))
		b.files[names[i]], from = header+"\n"+strings.Join(rows[from:to], ""), to
	}
	return names
}

// wantSame compares a report with that of one process which read the whole log.
func wantSame(t *testing.T, got, want Report) {
	t.Helper()
	if got.Err != nil || want.Err != nil {
		if fmt.Sprint(got.Err) != fmt.Sprint(want.Err) {
			t.Fatalf("error %v, want %v", got.Err, want.Err)
		}
		return
	}
	a, b := got.Status, want.Status
	gotRead, wantRead := *a.Inputs.Logs, *b.Inputs.Logs
	if !reflect.DeepEqual(gotRead.Step, wantRead.Step) {
		t.Fatalf("another step in %+v", gotRead)
	}
	gotRead.Sorted, gotRead.Step = wantRead.Sorted, wantRead.Step
	if gotRead != wantRead {
		t.Fatalf("read %+v\nwant %+v", gotRead, wantRead)
	}
	if a.Certificate.Method != b.Certificate.Method || a.Certificate.Samples != b.Certificate.Samples || (a.Estimate == nil) != (b.Estimate == nil) {
		t.Fatalf("%s\nwant %s", got.Finding, want.Finding)
	}
	if a.Estimate == nil {
		return
	}
	for _, pair := range [][2]*float64{{a.Estimate.Value, b.Estimate.Value}, {a.Difference.Value, b.Difference.Value}} {
		if !(math.Abs(*pair[0]-*pair[1]) <= 1e-9*max(1, math.Abs(*pair[1]))) {
			t.Fatalf("the estimate is %.12g, want %.12g", *pair[0], *pair[1])
		}
	}
}

// A tankShape is one way of logging tanks.
type tankShape struct {
	units, episodeRows, horizon         int
	timed, restarts, interleaved, input bool
	// holes has gaps, empty cells and rows of another region.
	holes bool
}

func randomTankShape(random *rand.Rand) tankShape {
	flip := func() bool { return random.IntN(2) == 0 }
	return tankShape{
		units: []int{0, 0, 3, 25, 100}[random.IntN(5)], episodeRows: []int{0, 0, 6, 70}[random.IntN(4)], horizon: []int{0, 0, 1, 5}[random.IntN(4)],
		timed: flip(), restarts: flip(), interleaved: flip(), input: random.IntN(4) == 0, holes: flip(),
	}
}

// log writes about so many rows of tanks that a load pushes on.
func (s tankShape) log(random *rand.Rand, rows int) (header string, lines []string) {
	steps := rows / max(1, s.units)
	byUnit := make([][]string, max(1, s.units))
	for unit := range byUnit {
		level, load, clock := random.NormFloat64(), 0.0, 0
		for step := range steps {
			var keys string
			if s.units > 0 {
				keys += fmt.Sprintf("u%d,", unit)
			}
			if s.episodeRows > 0 {
				if keys += fmt.Sprintf("%d,", step/s.episodeRows); s.restarts && step%s.episodeRows == 0 {
					clock = 0
				}
			}
			valve := random.NormFloat64()
			cells, region, hole := fmt.Sprintf("%.4f,%.4f,%.4f", level, load, valve), "eu", -1
			if s.holes {
				hole = random.IntN(60)
			}
			switch clock++; hole {
			case 0:
				clock += 3
			case 1:
				cells = ",0,0"
			case 2:
				cells = fmt.Sprintf("%.4f,%.4f,", level, load)
			case 3, 4:
				region = "us"
			}
			if s.timed {
				keys += fmt.Sprintf("%d,", clock)
			}
			byUnit[unit] = append(byUnit[unit], keys+region+","+cells+"\n")
			load = 0.9*load + 0.1*random.NormFloat64()
			level = 0.8*level + 0.5*valve + 0.2*load + 0.5*random.NormFloat64()
		}
	}
	for i, has := range []bool{s.units > 0, s.episodeRows > 0, s.timed} {
		if has {
			header += []string{"unit,", "episode,", "time,"}[i]
		}
	}
	if lines = slices.Concat(byUnit...); s.interleaved {
		for i := range lines {
			lines[i] = byUnit[i%len(byUnit)][i/len(byUnit)]
		}
	}
	return header + "region,level,load,valve", lines
}

func (s tankShape) bucket(t testing.TB) *bucket {
	b := newBucket(t)
	b.e.Spec.Horizon, b.e.Spec.LoggerRef = int32(s.horizon), nil
	if s.holes {
		b.e.Spec.Logs.Where = map[string]v1alpha1.CellValues{"region": {"eu"}}
	}
	if s.input {
		b.PlantModels["tank"].Spec.Inputs, b.Plans["v2"].Spec.States = []string{"load"}, []string{"level"}
	}
	return b
}

// randomPlaces has some that lie close together, and so make files that are tiny or empty.
func randomPlaces(random *rand.Rand, rows int) (places []int) {
	for range 4 {
		place := random.IntN(rows - 20)
		places = append(places, place, place+random.IntN(20)*random.IntN(2))
	}
	slices.Sort(places)
	return places
}

func TestPartitionsGiveTheEstimateOfOneProcess(t *testing.T) {
	cases := assesstest.Cases(32, 120)
	shared, estimated := 0, 0
	for seed := range uint64(cases) {
		random := rand.New(rand.NewPCG(seed, 9))
		shape := randomTankShape(random)
		t.Run(fmt.Sprintf("%d %+v", seed, shape), func(t *testing.T) {
			b := shape.bucket(t)
			header, rows := shape.log(random, 4000)
			b.cut(header, rows, randomPlaces(random, len(rows)))
			want := b.run(t, nil, 0)
			wantSame(t, b.run(t, nil, 8), want)
			if want.Status.Estimate != nil {
				estimated++
			}
			// Where time restarts and the rows need sorting, an episode that was cut does not come first.
			if b.rounds[len(b.rounds)-1] == 8 {
				shared++
			} else if sorted := want.Status.Inputs.Logs.Sorted; !sorted || !shape.timed || !shape.restarts || shape.episodeRows == 0 {
				t.Errorf("the rounds had %d partitions", b.rounds)
			}
		})
	}
	if shared < cases*3/4 || estimated < cases*3/4 {
		t.Errorf("of %d logs, %d were shared and %d estimated", cases, shared, estimated)
	}
}

func TestInputFiltersCarryIntoALongPartition(t *testing.T) {
	shape := tankShape{input: true}
	b := shape.bucket(t)
	header, rows := shape.log(rand.New(rand.NewPCG(1, 9)), 110_000)
	b.cut(header, rows, []int{35_000, 70_000})
	wantSame(t, b.run(t, nil, 3), b.run(t, nil, 0))
	if !slices.Equal(b.rounds, []int{3}) {
		t.Errorf("the rounds had %d partitions", b.rounds)
	}
}

func TestOverlappingFilesAreReadByOneWorker(t *testing.T) {
	shape := tankShape{timed: true}
	b := shape.bucket(t)
	header, rows := shape.log(rand.New(rand.NewPCG(1, 9)), 4000)
	rows[10], rows[3000] = rows[3000], rows[10]
	b.cut(header, rows, []int{2000})
	got := b.run(t, nil, 2)
	wantSame(t, got, b.run(t, nil, 0))
	if !slices.Equal(b.rounds, []int{2, 1}) || !strings.Contains(fmt.Sprint(got.Status.Warnings), "one worker read them all") {
		t.Errorf("rounds of %d partitions, and the warnings %q", b.rounds, got.Status.Warnings)
	}
}

func TestWorkersReportWhatOneProcessWould(t *testing.T) {
	for name, files := range map[string][]string{
		"a bad cell":       {"level,valve\n1,2\n2,1\n", "level,valve\n1,x\n"},
		"a missing column": {"level,valve\n1,2\n2,1\n", "level\n1\n"},
		"other keys":       {"level,valve\n1,2\n2,1\n", "time,level,valve\n1,1,1\n"},
		"a repeated time":  {"time,level,valve\n1,1,2\n2,2,1\n", "time,level,valve\n2,1,1\n"},
		"a line cut short": {"valve,level\n1,2.25\n2,1.25\n3,1", "valve,level\n1,1\n"},
		"no rows":          {"level,valve\n", "level,valve\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBucket(t)
			b.files = map[string]string{"a.csv": files[0], "b.csv": files[1]}
			if name == "a line cut short" { // Only a followed log leaves it out.
				b.e.Spec.Interval = &metav1.Duration{Duration: time.Minute}
			}
			want := b.run(t, nil, 0)
			if want.Err == nil {
				t.Fatal("the log is sound")
			}
			wantSame(t, b.run(t, nil, 2), want)
		})
	}
}

func TestAStepThatChangesIsFoundAcrossPartitions(t *testing.T) {
	b := tankShape{timed: true}.bucket(t)
	header, rows := tankShape{}.log(rand.New(rand.NewPCG(1, 9)), 5025)
	for i := range rows {
		rows[i] = fmt.Sprint(i+2*max(0, i-5000), ",", rows[i])
	}
	b.cut("time,"+header, rows, []int{5005, 5015})
	want := b.run(t, nil, 0)
	if want.Err == nil || !strings.Contains(want.Err.Error(), "loses its step of 1 after 5000") {
		t.Fatal(want.Err)
	}
	wantSame(t, b.run(t, nil, 3), want)
}

func TestAFaultPastTheHeadComesFromItsPartition(t *testing.T) {
	b := newBucket(t)
	shape := tankShape{}
	header, rows := shape.log(rand.New(rand.NewPCG(1, 9)), 40_000)
	rows[39_990] = "eu,1,1,x\n"
	b.cut(header, rows, []int{39_000})
	got := b.run(t, nil, 2)
	if wantSame(t, got, b.run(t, nil, 0)); !is[*objects.InputError](got.Err) || len(b.rounds) != 1 {
		t.Errorf("error %v after rounds of %d partitions", got.Err, b.rounds)
	}
}

func TestAnObjectThatIsReplacedAfterTheListingGivesNoVerdict(t *testing.T) {
	b := newBucket(t)
	b.files = map[string]string{"a.csv": assesstest.Log(1000)}
	b.listed = func() { b.files["a.csv"] = assesstest.Log(2000) }
	wantState(t, b.run(t, nil, 2).Status, "Reconciling", v1alpha1.ReasonLogsUnavailable, "replaced or cut")
}

func TestAMethodThatNeedsRowsGetsThemWhateverTheCacheAndWorkers(t *testing.T) {
	for name, state := range map[string]func(*bucket){
		"MIS":    func(b *bucket) { b.e.Spec.Method = "MIS" },
		"Replay": func(b *bucket) { b.e.Spec.Method = "Replay" },
		"a step": func(b *bucket) {
			b.PlantModels["tank"].Spec.ActionLimits = []v1alpha1.ActionLimit{{Action: "valve", Step: 1e-5}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBucket(t)
			b.files["a.csv"] = assesstest.Log(assesstest.Rows)
			state(b)
			wantRowsRead(t, b)
		})
	}
}

func TestALogThatAutoReplaysIsReadAfterItsSums(t *testing.T) {
	b := newBucket(t)
	header, rows := tankShape{}.log(rand.New(rand.NewPCG(1, 9)), 40_000)
	b.cut(header, rows, []int{20_000})
	b.PlantModels["tank"].Spec.ActionLimits = []v1alpha1.ActionLimit{{Action: "valve", Min: new(-0.5)}}
	if wantRowsRead(t, b); len(b.rounds) == 0 {
		t.Error("no sums were asked for")
	}
}

// wantRowsRead checks that a cache and workers change nothing but a warning.
func wantRowsRead(t *testing.T, b *bucket) {
	t.Helper()
	want := b.run(t, nil, 0)
	if want.Err != nil {
		t.Fatal(want.Err)
	}
	for _, workers := range []int{0, 2} {
		got := b.run(t, partition.NewSumsCache(1<<26), workers)
		wantSame(t, got, want)
		if warned := strings.Contains(strings.Join(got.Status.Warnings, " "), "the operator read them itself"); warned != (workers > 0) {
			t.Errorf("with %d workers the warnings are %q", workers, got.Status.Warnings)
		}
	}
}

func TestTheOperatorTakesNoFileOfItsOwnForOneOnTheWorkersClaim(t *testing.T) {
	b := newBucket(t)
	b.files["a.csv"] = assesstest.Log(assesstest.Rows)
	b.e.Spec.Method, b.e.Spec.Workers = "Replay", &v1alpha1.Workers{Count: 2, ClaimRef: &v1alpha1.Reference{Name: "logs"}}
	wantState(t, b.run(t, nil, 2).Status, "Stalled", v1alpha1.ReasonInvalidInput, "remove spec.workers")
	if read := b.read(); len(read) > 0 {
		t.Errorf("read %v", read)
	}
}
