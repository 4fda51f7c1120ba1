package looplog_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func filteredLog(text string, values ...string) *looplog.Log {
	columns := logtest.XU
	columns.Where = map[string][]string{"k": values}
	return looplog.New(objects.Bytes("log.csv", []byte(text)), columns)
}

func TestNoTransitionCrossesAFilteredRow(t *testing.T) {
	for name, c := range map[string]struct {
		text, want string
		filtered   int64
	}{
		"other cells are not parsed": {"k,x,u\nb,bad,\na,1,1\na,2,2\nb,NaN,\"1,5\"\n", "starts 0.0@0 [1 1 2 2]", 2},
		"nor is a bad time a fault":  {"k,time,x,u\nb,soon,,\na,1,1,1\na,2,2,2\n", "starts 0.0@0 [1 1 2 2]", 1},
		"the middle of a run":        {"k,x,u\na,1,1\na,2,2\nb,3,3\n,3,3\na,4,4\n", "starts 0.0@0 [1 1 2 2]; resumes 0.0@4 [4 4]", 2},
		"most intervals hide a row": {"k,time,x,u\na,0,1,1\nb,1,,\na,2,2,2\nb,3,,\na,4,3,3\na,5,4,4\n",
			"starts 0.0@0 [1 1]; resumes 0.0@2 [2 2]; resumes 0.0@4 [3 3 4 4]", 2},
		"wherever it is in the file": {"k,time,x,u\na,0,1,1\na,2,2,2\na,4,3,3\na,5,4,4\nb,1,,\nb,3,,\n",
			"starts 0.0@0 [1 1]; resumes 0.0@2 [2 2]; resumes 0.0@4 [3 3 4 4]", 2},
		"another unit is no gap":     {"k,unit,x,u\na,p,1,1\nb,q,9,9\na,p,2,2\n", "starts 1.0@0 [1 1 2 2]", 1},
		"the same unit is one":       {"k,unit,x,u\na,p,1,1\na,q,7,7\nb,p,9,9\na,q,8,8\na,p,2,2\n", "starts 1.0@0 [1 1]; resumes 1.0@2 [2 2]; starts 2.0@0 [7 7 8 8]", 1},
		"a row at the same time":     {"k,time,x,u\nb,0,,\na,0,1,1\nc,0,,\nb,1,,\na,1,2,2\n", "starts 0.0@0 [1 1 2 2]", 3},
		"an episode loses its start": {"k,episode,x,u\nb,1,1,1\na,1,2,2\na,1,3,3\n", "resumes 0.1@0 [2 2 3 3]", 1},
		"episodes go by kept rows": {"k,episode,time,x,u\nb,1,0,,\na,1,5,3,3\na,1,6,4,4\na,2,1,1,1\na,2,2,2,2\n",
			"starts 0.1@0 [1 1 2 2]; resumes 0.2@4 [3 3 4 4]", 1},
		"a value needs no line end": {"x,u,k\n0,0,ab\n1,1,a\n2,2,a\n3,3,a", "starts 0.0@0 [1 1 2 2 3 3]", 1},
	} {
		got, s, err := logtest.Describe(t.Context(), filteredLog(c.text, "a"))
		if rows := int64(strings.Count(strings.TrimSpace(c.text), "\n")); got != c.want || err != nil || s.Skipped.Filtered != c.filtered || s.Read != rows {
			t.Errorf("%s:\n got %s, %+v, %v\nwant %s", name, got, s, err, c.want)
		}
	}
}

func TestAWholeNumberMatchesHoweverManyZerosFollowIt(t *testing.T) {
	const text = "k;x;u\n1;1;1\n1.0;2;2\n 1,00 ;3;3\n1.1;4;4\n1.10;5;5\n10;6;6\n1,000;7;7\n"
	for value, want := range map[string]string{"1": "[1 1 2 2 3 3]", "1.0": "[1 1 2 2 3 3]", "1.10": "[5 5]"} {
		if got, _, err := logtest.Describe(t.Context(), filteredLog(text, value)); got != "starts 0.0@0 "+want || err != nil {
			t.Errorf("%s: got %s, %v, want %s", value, got, err, want)
		}
	}
}

func TestAFilterThatLeavesNoStepSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"k,x,u\nA,1,1\nb,2,2\nb,3,3\n":                          `keeps none of its 3 rows: column "k" must be one of ["a"], and has ["A", "b"]`,
		"k,x,u\na,1,1\nb,2,2\na,3,3\n":                          "leaves no two consecutive rows",
		"k,time,x,u\na,0,1,1\nb,1,,\na,2,3,3\nb,3,,\na,4,1,1\n": "in all 2 places",
		"kind,x,u\na,1,1\n":                                     `column "k": is missing`,
		"k,unit,x,u\na,p,1,1\nb,,2,2\na,p,3,3\n":                "the row's run is unknown",
	} {
		_, _, err := logtest.Describe(t.Context(), filteredLog(text, "a"))
		if input, ok := errors.AsType[*objects.InputError](err); !ok || !strings.Contains(input.Error(), want) {
			t.Errorf("%q: error %v, want one with %q", text, err, want)
		}
	}
}
