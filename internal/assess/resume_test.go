package assess

import (
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/assess/assesstest"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/partition"
)

// A follower looks at a bucket's files as they grow, on a volume or else as downloads.
type follower struct {
	*bucket
	cache *partition.SumsCache
	put   func(name string)
	site  Store
}

func newFollower(t *testing.T, b *bucket, local bool) *follower {
	b.follow()
	if local {
		return &follower{b, newCache(), stores["files"](t, b), volume{b.Manifests}}
	}
	return &follower{b, newCache(), func(string) {}, b}
}

func (f *follower) write(name, content string) {
	f.files[name] = content
	f.put(name)
}

// A pass counts the bytes that one reading of a file has handed on.
type pass struct{ bytes int }

func (p *pass) Write(b []byte) (int, error) {
	p.bytes += len(b)
	return len(b), nil
}

// look checks that the cache changes nothing. On a volume, it reports whether every file was read only at its start and after its bookmark.
func (f *follower) look(t *testing.T) (got Report, resumed bool) {
	t.Helper()
	j, err := Resolve(t.Context(), f.site, f.e)
	if err != nil {
		t.Fatal(err)
	}
	var (
		mutex  sync.Mutex
		passes []*pass
	)
	want := j.Run(t.Context())
	got = j.WithCache(f.cache).Run(Watching(t.Context(), func(string, int64) io.Writer {
		mutex.Lock()
		defer mutex.Unlock()
		passes = append(passes, &pass{})
		return passes[len(passes)-1]
	}))
	wantSame(t, got, want)
	if a, b := got.Status.Following, want.Status.Following; !reflect.DeepEqual(extentOf(a), extentOf(b)) || a.Rewritten != b.Rewritten {
		t.Fatalf("following %+v, want %+v", a, b)
	}
	f.e.Status = got.Status
	return got, !slices.ContainsFunc(passes, func(p *pass) bool { return p.bytes >= format.MinBookmarkBytes })
}

// A spelling is one way of writing the rows of a CSV.
type spelling struct{ json, bom, crlf, commas, quotes bool }

// text has a column of notes that makes the file long enough for a bookmark.
func (s spelling) text(header string, rows []string) (name, text string) {
	var out strings.Builder
	note, end, names := strings.Repeat("n", 9*format.MinBookmarkBytes/8/len(rows)), "\n", strings.Split(header+",note", ",")
	if s.crlf {
		end = "\r\n"
	}
	if s.bom {
		out.WriteString("\ufeff")
	}
	if name = "log.jsonl"; !s.json {
		name, rows = "log.csv", append([]string{header}, rows...)
	}
	for i, row := range rows {
		cells := append(strings.Split(strings.TrimSpace(row), ","), note)
		switch last := &cells[len(cells)-1]; {
		case s.json:
			for at := range cells {
				cells[at] = `"` + names[at] + `":"` + cells[at] + `"`
			}
			out.WriteString("{" + strings.Join(cells, ",") + "}" + end)
			continue
		case i == 0:
			*last = "note"
		case s.quotes:
			*last = `"` + note[:len(note)/2] + end + note[len(note)/2:] + `"`
		}
		if s.commas {
			out.WriteString(strings.ReplaceAll(strings.Join(cells, ";"), ".", ",") + end)
		} else {
			out.WriteString(strings.Join(cells, ",") + end)
		}
	}
	return name, out.String()
}

func TestAFileThatGrowsGivesTheResultOfReadingItWhole(t *testing.T) {
	looks, resumptions := 0, 0
	for seed := range uint64(assesstest.Cases(24, 120)) {
		random := rand.New(rand.NewPCG(seed, 21))
		flip := func() bool { return random.IntN(2) == 0 }
		s, local := spelling{random.IntN(4) == 0, flip(), flip(), flip(), flip()}, random.IntN(4) > 0
		tanks := randomTankShape(random)
		choices := choiceShape{units: []int{0, 30}[random.IntN(2)], steps: []int{0, 4}[random.IntN(2)], overlap: 1, timed: flip(), done: true, table: flip(), regions: flip()}
		t.Run(fmt.Sprintf("%d %+v", seed, s), func(t *testing.T) {
			b := choices.bucket(t)
			header, rows := choices.log(random, 3000, 0)
			if seed%3 == 0 {
				b = tanks.bucket(t)
				header, rows = tanks.log(random, longRows)
			}
			f := newFollower(t, b, local)
			name, text := s.text(header, rows)
			for look, at := 0, len(text)*95/100; look < 5; look++ {
				at += random.IntN(len(text) / 110)
				// The cut is anywhere, or else just before, at or after a line feed.
				if flip() {
					at += strings.IndexByte(text[at:], '\n') + random.IntN(3) - 1
				}
				f.write(name, text[:at])
				if got, resumed := f.look(t); local && look > 0 && got.Err == nil {
					if looks++; resumed {
						resumptions++
					}
				}
			}
		})
	}
	if t.Logf("%d of %d looks were resumed", resumptions, looks); 2*resumptions < looks {
		t.Error("most looks read the whole file")
	}
}

func TestOnlyWhatIsAppendedIsParsed(t *testing.T) {
	for name, log := range map[string]func(*testing.T, *rand.Rand) (*bucket, string, []string){
		"a loop": func(t *testing.T, random *rand.Rand) (*bucket, string, []string) {
			header, rows := tankShape{}.log(random, longRows)
			return newBucket(t), header, rows
		},
		"units that take turns": func(t *testing.T, random *rand.Rand) (*bucket, string, []string) {
			header, rows := tankShape{units: 3, timed: true, interleaved: true}.log(random, longRows)
			return newBucket(t), header, rows
		},
		"episodes of decisions": func(t *testing.T, random *rand.Rand) (*bucket, string, []string) {
			shape := choiceShape{units: 30, steps: 4, timed: true, done: true}
			header, rows := shape.log(random, 3000, 0)
			return shape.bucket(t), header, rows
		},
	} {
		for _, s := range []spelling{{}, {json: true}} {
			t.Run(fmt.Sprintf("%s %+v", name, s), func(t *testing.T) {
				b, header, rows := log(t, rand.New(rand.NewPCG(1, 21)))
				f := newFollower(t, b, true)
				name, text := s.text(header, rows)
				var first v1alpha1.PlanEvaluationStatus
				for look, at := range []int{len(text) - 20_000, len(text) - 19_999, len(text) - 9000, len(text)} {
					f.write(name, text[:at])
					if got, resumed := f.look(t); got.Err != nil || resumed != (look > 0) {
						t.Errorf("look %d: resumed %v, %v", look, resumed, got.Err)
					} else if look == 0 {
						first = got.Status
					}
				}
				f.e.Status = first
				if _, resumed := f.look(t); !resumed {
					t.Error("the file was digested again for an evaluation that lags")
				}
			})
		}
	}
}

func TestSeveralFilesMayGrowAtOnce(t *testing.T) {
	f := newFollower(t, newBucket(t), true)
	header, rows := tankShape{units: 2, timed: true}.log(rand.New(rand.NewPCG(1, 21)), longRows)
	for look, missing := range []int{9000, 4000, 0} {
		for unit, own := range slices.Collect(slices.Chunk(rows, longRows/2)) {
			_, text := spelling{}.text(header, own)
			f.write(fmt.Sprint(unit, ".csv"), text[:len(text)-missing])
		}
		if look == 2 {
			f.write("00.csv", header+"\n"+strings.ReplaceAll(strings.Join(rows[:100], ""), "u0", "u9"))
		}
		if got, resumed := f.look(t); got.Err != nil || resumed != (look > 0) {
			t.Errorf("look %d: resumed %v, %v", look, resumed, got.Err)
		}
	}
}

func TestABookmarkHidesNothing(t *testing.T) {
	shape := choiceShape{timed: true}
	header, rows := shape.log(rand.New(rand.NewPCG(1, 21)), 3000, 0)
	name, text := spelling{}.text(header, rows)
	const more, rewritten = "1,0.5,0.6,0.7,eu,4000,n\n", "no longer"
	edited := func(at int) string {
		at += strings.Index(text[at:], "nnn")
		return text[:at] + "m" + text[at+1:] + more
	}
	for fault, c := range map[string]struct{ now, says string }{
		"an edit at the start":     {edited(100), rewritten},
		"an edit in the middle":    {edited(len(text) * 3 / 4), rewritten},
		"an edit in the last page": {edited(len(text) - 10), rewritten},
		"truncation":               {text[:len(text)-2000], rewritten},
		"rotation":                 {header + ",note\n" + more, rewritten},
		"emptying":                 {"", rewritten},
		"a bad cell":               {text + more + "1,0.5,0.6,x,eu,4001,n\n", "row 3003"},
		"a bad propensity":         {text + "1,2,0.6,1,eu,4001,n\n", "row 3002"},
		"a word among numbers":     {text + "1,0.5,0.6,false,eu,4001,n\n", "among numbers"},
		"a comma among points":     {text + `1,"0,5","0,6","0,7",eu,4001,n` + "\n", "has a point"},
	} {
		for _, local := range []bool{true, false} {
			t.Run(fmt.Sprint(fault, local), func(t *testing.T) {
				f := newFollower(t, shape.bucket(t), local)
				f.write(name, text)
				f.look(t)
				f.write(name, c.now)
				if got, _ := f.look(t); got.Err == nil || !strings.Contains(got.Err.Error(), c.says) || got.Rewritten() != (c.says == rewritten) {
					t.Errorf("got %v", got.Err)
				}
			})
		}
	}
}

func TestAFileThatCannotBeResumedIsReadWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 21))
	wantWhole := func(t *testing.T, b *bucket, name, text, more string) Report {
		t.Helper()
		f := newFollower(t, b, true)
		f.write(name, text)
		f.look(t)
		f.write(name, text+more)
		got, resumed := f.look(t)
		if got.Err != nil || resumed {
			t.Fatalf("resumed %v, %v", resumed, got.Err)
		}
		return got
	}
	t.Run("a late row", func(t *testing.T) {
		header, rows := tankShape{timed: true}.log(random, longRows)
		name, text := spelling{}.text(header, slices.Delete(slices.Clone(rows), 39_000, 39_001))
		if got := wantWhole(t, newBucket(t), name, text, strings.TrimSpace(rows[39_000])+",n\n"); got.Status.Inputs.Logs.Gaps != 0 {
			t.Error("the row has not filled its gap")
		}
	})
	shape := choiceShape{timed: true}
	header, rows := shape.log(random, 3000, time.Now().Add(-2*time.Hour).Unix())
	name, text := spelling{}.text(header, rows)
	const more = "1,0.5,0.6,0.7,eu,1700000000,n\n"
	t.Run("rewards that are pending", func(t *testing.T) {
		b := shape.bucket(t)
		b.e.Spec.Reward = &v1alpha1.Reward{SettleAfter: &metav1.Duration{Duration: 80 * time.Minute}}
		if wantWhole(t, b, name, text, more).Status.Inputs.Logs.RowsPending == 0 {
			t.Error("no row is pending")
		}
	})
	for encoding, encode := range map[string]func(string) string{
		"bare returns": func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16": func(text string) string {
			var out []byte
			for _, unit := range utf16.Encode([]rune(text)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
	} {
		t.Run(encoding, func(t *testing.T) { wantWhole(t, shape.bucket(t), name, encode("\ufeff"+text), encode(more)) })
	}
}
