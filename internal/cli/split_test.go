package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plangate/plangate/api/v1alpha1"
)

// cut FROM DIR COUNT copies a log into that many files, each with the next rows.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[2])
	ts.Check(err)
	ts.Check(os.MkdirAll(ts.MkAbs(args[1]), 0o700))
	lines := strings.Fields(ts.ReadFile(args[0]))
	for i, rows := range slices.Collect(slices.Chunk(lines[1:], (len(lines)-2)/count+1)) {
		writeLines(ts, fmt.Sprintf("%s/%02d.csv", args[1], i), slices.Concat(lines[:1], rows))
	}
}

// answerOf DIR SHARD puts in $ANSWER the file of a shard's answer to the only order that has one.
func answerOf(ts *testscript.TestScript, _ bool, args []string) {
	files, _ := filepath.Glob(ts.MkAbs(args[0]) + "/*-" + args[1] + ".answer")
	if len(files) != 1 {
		ts.Fatalf("shard %s has the answers %q", args[1], files)
	}
	ts.Setenv("ANSWER", files[0])
}

// agrees FILE checks that the last JSON has the verdict, the logs and, to 1e-9, the difference of its
// evaluation in a file.
func agrees(ts *testscript.TestScript, _ bool, args []string) {
	var got, want v1alpha1.PlanEvaluation
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	var list v1alpha1.PlanEvaluationList
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &list))
	if i := slices.IndexFunc(list.Items, func(e v1alpha1.PlanEvaluation) bool { return e.Name == got.Name }); i >= 0 {
		want = list.Items[i]
	}
	a, b := got.Status, want.Status
	if a.Verdict != b.Verdict || a.Inputs.Logs.RowsRead != b.Inputs.Logs.RowsRead || a.Inputs.Logs.Digest != b.Inputs.Logs.Digest ||
		math.Abs(*a.Difference.Value-*b.Difference.Value) > 1e-9 {
		ts.Fatalf("got %s, %v on %+v; want %s, %v on %+v", a.Verdict, *a.Difference.Value, a.Inputs.Logs, b.Verdict, *b.Difference.Value, b.Inputs.Logs)
	}
}

func TestSumFindsTheSecretThatTheFolderLacks(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer hush-hush" {
			_, _ = w.Write(simulate(2000))
		}
	}))
	defer server.Close()
	loop, err := os.ReadFile("testdata/loop/loop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	manifests := strings.Replace(string(loop), "path: log.csv", fmt.Sprintf("url: %q, secretRef: {name: reader}", server.URL+"/log.csv"), 1) +
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: reader}, stringData: {token: hush-hush}}\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("all.yaml", []byte(manifests), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		line string
		code int
	}{
		{"split -f - --shards 2", 0}, {"sum --shard 0", 1}, {"sum --shard 0 -f -", 0}, {"merge -f -", 0},
		{"split -f all.yaml --shards 2", 0}, {"sum --shard 0", 0}, {"merge -f all.yaml", 0},
	} {
		var out strings.Builder
		if code := Run(t.Context(), strings.Fields(step.line+" --dir sums"), Streams{strings.NewReader(manifests), &out, &out}); code != step.code {
			t.Fatalf("%s: exit code %d: %s", step.line, code, &out)
		}
	}
	files, _ := filepath.Glob("sums/*")
	for _, file := range files {
		if content, _ := os.ReadFile(file); strings.Contains(string(content), "hush-hush") {
			t.Errorf("%s has the token", file)
		}
	}
}
