package logs_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/looplog"
	"github.com/plangate/plangate/internal/objects"
)

func TestEveryFormatHasTheDitherAndThePlan(t *testing.T) {
	type row struct {
		X      float64  `json:"x"             parquet:"x"`
		U      *float64 `json:"u"             parquet:"u"`
		Dither *float64 `json:"u_dither"      parquet:"u_dither"`
		Plan   string   `json:"plangate_plan" parquet:"plangate_plan"`
	}
	rows := []row{{1, new(1.0), new(1.0), "v0"}, {2, new(3.0), new(0.5), "v1"}, {4, new(5.0), new(0.25), "v1"}, {X: 6}, {7, new(8.0), nil, "v1"}}
	var lines, columns bytes.Buffer
	for _, r := range rows {
		logtest.Must(t, json.NewEncoder(&lines).Encode(r))
	}
	logtest.Must(t, parquet.Write(&columns, rows))
	wanted := logtest.XU
	wanted.Logger = "v1"
	for name, content := range map[string][]byte{
		"log.csv":     []byte("x,u,U_dither,plangate_plan\n1,1,1,v0\n2,3,0.5,v1\n4,5,0.25, v1\n6,,,\n7,8,,v1\n"),
		"log.jsonl":   lines.Bytes(),
		"log.parquet": columns.Bytes(),
	} {
		log := looplog.New(objects.Bytes(name, content), wanted)
		blocks, read, err := logtest.Describe(t.Context(), log)
		logtest.Must(t, err)
		if blocks != "starts 0.0@0 [2 0.5 3 4 0.25 5 6 0 NaN]" || log.Dither()[0] != "u_dither" || read.Plan != "v1" || read.Skipped.Filtered != 1 || read.Skipped.EmptyCell != 1 {
			t.Errorf("%s: %s, with dither %q and %+v", name, blocks, log.Dither(), read)
		}
	}
}
