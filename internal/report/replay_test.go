package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/assess"
)

// replayed has states, one input and actions, each of which is logged from 0 to 2 and replayed at 1.
func replayed(states, actions int) assess.Figures {
	f := assess.Figures{States: states, Actions: actions, Picture: loop.Picture{Path: &loop.Path{Rows: []int{0, 10, 20}}}}
	for column := range states + 1 + actions {
		path := f.Picture.Path
		f.Picture.Columns, f.Guides = append(f.Picture.Columns, fmt.Sprint("column ", column)), append(f.Guides, assess.Guide{})
		path.Logged, path.Replayed = append(path.Logged, []float64{0, 2, 0}), append(path.Replayed, []float64{1, 1, 1})
	}
	return f
}

// heights has the vertical coordinates of each line of a class, after the legend's.
func heights(t *testing.T, c *chart, class string) (lines [][]float64) {
	t.Helper()
	for _, p := range c.Paths {
		var line []float64
		for i, field := range strings.Fields(p.Points) {
			at, err := strconv.ParseFloat(field, 64)
			if size := []float64{c.Width, c.Height}[i%2]; err != nil || !(0 <= at && at <= size) {
				t.Fatalf("the line %s has a point at %s", p.Class, field)
			} else if i%2 == 1 {
				line = append(line, at)
			}
		}
		if p.Class == class {
			lines = append(lines, line)
		}
	}
	return lines[1:]
}

func TestTheReplayHasAPanelForEveryStateAndAction(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {4, 3}, {20, 11}} {
		if got := heights(t, replayChart(replayed(size[0], size[1])), "replayed"); len(got) != size[0]+size[1] {
			t.Errorf("%v has %d panels", size, len(got))
		}
	}
}

func TestGuidesLieOnThePathsScale(t *testing.T) {
	f := replayed(1, 1)
	f.Guides[0] = assess.Guide{Target: []float64{0, 2, 0}, Bounds: []assess.Bounds{{Max: new(1.0)}}}
	f.Guides[2].Bounds = []assess.Bounds{{Min: new(0.0), Max: new(1000.0)}}
	c := replayChart(f)
	logged := heights(t, c, "logged")
	if target := heights(t, c, "threshold"); len(target) != 1 || !slices.Equal(target[0], logged[0]) {
		t.Errorf("the target is at %v, want %v", target, logged[0])
	}
	if limits := heights(t, c, "limit"); len(limits) != 1 || limits[0][0] != logged[1][0] {
		t.Errorf("the limits are at %v, want only the near one, at %v", limits, logged[1][0])
	}
	if !slices.ContainsFunc(c.Labels, func(l label) bool { return strings.Contains(l.Text, "limits 0 to 1000") }) {
		t.Error("the far limit is not named")
	}
	one := heights(t, c, "replayed")[0][0]
	if !slices.ContainsFunc(c.Boxes, func(b box) bool {
		return b.Class == "outside" && b.Y < logged[0][1] && math.Abs(b.Y+b.Height-one) < 0.1
	}) {
		t.Error("what lies above the range is not shaded")
	}
}

func TestAReplayThatOverflowsStaysOnThePage(t *testing.T) {
	f := replayed(1, 1)
	f.Picture.Path.Replayed[0] = []float64{1e300, math.Inf(1), math.NaN()}
	c := replayChart(f)
	if text := fmt.Sprint(c); len(heights(t, c, "replayed")) != 2 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Error(text)
	}
}
