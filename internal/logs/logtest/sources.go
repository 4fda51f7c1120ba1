package logtest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/internal/objects"
)

// File is the regular file at path, which may lead anywhere.
func File(path string) objects.Source {
	return objects.Single(path, func(context.Context) (io.ReadCloser, error) {
		// Opening a pipe would block, and it could not be read twice.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, &objects.InputError{Source: path, Problem: "is not a regular file"}
		}
		return os.Open(path)
	})
}

// EventsStart is the first time in the logs that tests make up.
var EventsStart = time.Date(2027, 1, 31, 9, 30, 0, 0, time.UTC)

// AsJSONLines writes each row as a line of JSON.
func AsJSONLines[Row any](t testing.TB, rows []Row) []byte {
	var out bytes.Buffer
	for _, r := range rows {
		Must(t, json.NewEncoder(&out).Encode(r))
	}
	return out.Bytes()
}

// AsParquet writes the rows as a Parquet file.
func AsParquet[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) []byte {
	var out bytes.Buffer
	Must(t, parquet.Write(&out, rows, options...))
	return out.Bytes()
}

// NoisyParquet takes 16 bytes a row, whatever the seed.
func NoisyParquet(t *testing.T, rows int, seed uint64) []byte {
	t.Helper()
	type step struct {
		X float64 `parquet:"x"`
		U float64 `parquet:"u"`
	}
	steps, random := make([]step, rows), rand.New(rand.NewPCG(seed, 0))
	for i := range steps {
		steps[i] = step{random.NormFloat64(), random.NormFloat64()}
	}
	return AsParquet(t, steps)
}

// Folder lists files in no order.
func Folder(files map[string]string) objects.Source {
	var listed []objects.Object
	for name, text := range files {
		listed = append(listed, objects.Held(name, []byte(text), time.Time{}))
	}
	return objects.Of("logs/", listed...)
}

// Gzipped compresses a text with gzip.
func Gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

// Zstandard compresses a text with zstd.
func Zstandard(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

// LongText is a CSV file for XU, of so many rows whose state is one value.
func LongText(rows, value int) string {
	return "x,u\n" + strings.Repeat(fmt.Sprintf("%d,0\n", value), rows)
}
