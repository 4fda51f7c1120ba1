package parquet_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/objects"
)

const yearDays, dayRows, oneDay = 365, 28_800, 24 * time.Hour

// writeYear writes a year of decisions twice: as one file with a row group for each day, and as a file for each day.
func writeYear(t testing.TB, folder string) (file string, days []string) {
	type row struct {
		Time       int64   `parquet:"time,timestamp(microsecond)"`
		Unit       string  `parquet:"unit,dict"`
		Action     string  `parquet:"action,dict"`
		Propensity float64 `parquet:"propensity,dict"`
		Reward     float64 `parquet:"reward"`
	}
	file = filepath.Join(folder, "year.parquet")
	out, err := os.Create(file)
	logtest.Must(t, err)
	snappy := parquetgo.Compression(&parquetgo.Snappy)
	year, random, rows := parquetgo.NewGenericWriter[row](out, snappy), rand.New(rand.NewPCG(1, 0)), make([]row, dayRows)
	for day := range yearDays {
		for i := range rows {
			at := logtest.EventsStart.Add(time.Duration(day)*oneDay + time.Duration(i)*(oneDay/dayRows))
			rows[i] = row{at.UnixMicro(), fmt.Sprint("user", random.IntN(1000)), oneOf(random, "a", "b"), 0.5, random.Float64()}
		}
		_, err := year.Write(rows)
		logtest.Must(t, err)
		logtest.Must(t, year.Flush())
		days = append(days, filepath.Join(folder, fmt.Sprintf("day%03d.parquet", day)))
		logtest.Must(t, os.WriteFile(days[day], logtest.AsParquet(t, rows, snappy), 0o600))
	}
	logtest.Must(t, year.Close())
	logtest.Must(t, out.Close())
	return file, days
}

// BenchmarkOneDayOfAYear reads a year, and one day of it.
func BenchmarkOneDayOfAYear(b *testing.B) {
	file, days := writeYear(b, b.TempDir())
	for _, paths := range [][]string{{file}, days} {
		var listed []objects.Object
		for _, path := range paths {
			listed = append(listed, objects.Object{Name: path, Untouched: func() bool { return true },
				Open: func(context.Context) (io.ReadCloser, error) { return os.Open(path) }})
		}
		source := objects.Of("logs/", listed...)
		read := func(b *testing.B, first, days int) {
			columns := decisionlog.Columns{Reward: "reward", NeedsAction: true}
			if days < yearDays {
				columns.Since = logtest.EventsStart.Add(time.Duration(first) * oneDay)
				columns.Until = columns.Since.Add(time.Duration(days) * oneDay)
			}
			for b.Loop() {
				summary, err := decisionlog.New(source, columns).Read(b.Context(), func(decision.Log) error { return nil })
				if err != nil || summary.Kept != int64(days*dayRows) || summary.Read != yearDays*dayRows {
					b.Fatal(summary, err)
				}
			}
		}
		name := fmt.Sprint("files=", len(paths))
		b.Run(name+"/year", func(b *testing.B) { read(b, 0, yearDays) })
		b.Run(name+"/day", func(b *testing.B) { read(b, 200, 1) })
	}
}
