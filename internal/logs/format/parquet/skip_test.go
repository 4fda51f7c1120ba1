package parquet_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	metadata "github.com/parquet-go/parquet-go/format"

	"github.com/plangate/plangate/internal/logs/decisionlog"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/format/parquet"
	"github.com/plangate/plangate/internal/logs/logtest"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// A timed row has its time in every type.
type timed struct {
	Seconds  int64            `parquet:"seconds"`
	Millis   *int64           `parquet:"millis"`
	Narrow   int32            `parquet:"narrow"`
	Unsigned uint64           `parquet:"unsigned"`
	Float    float64          `parquet:"float"`
	Stamp    int64            `parquet:"stamp,timestamp(microsecond)"`
	Local    int64            `parquet:"local,timestamp(millisecond:local)"`
	Day      int32            `parquet:"day,date"`
	Old      deprecated.Int96 `parquet:"old"`
	Text     string           `parquet:"text"`
	Compact  int64            `parquet:"compact"`
	Region   *string          `parquet:"region"`
	Version  int32            `parquet:"version"`
	Run      int32            `parquet:"run"`
	Kind     string           `parquet:"kind"`
	X        float64          `parquet:"x"`
	U        float64          `parquet:"u"`
}

func timedAt(at time.Time) timed {
	const day, julianEpoch = 86400, 2440588
	s := at.Unix()
	nanos := uint64(s % day * 1e9)
	return timed{
		Seconds: s, Millis: new(at.UnixMilli()), Narrow: int32(s), Unsigned: uint64(s), Float: float64(s), Stamp: at.UnixMicro(), Local: at.UnixMilli(),
		Day: int32(s / day), Old: deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(s/day + julianEpoch)}, Text: at.Format(time.RFC3339),
		Compact: int64(at.Year()*1e4 + int(at.Month())*100 + at.Day()), Kind: "row", X: 1, U: 0.5,
	}
}

// rewriteFooter changes what a file says of each column of each row group.
func rewriteFooter(t *testing.T, file []byte, change func(group int, chunk *metadata.ColumnMetaData)) []byte {
	t.Helper()
	start := len(file) - 8 - int(binary.LittleEndian.Uint32(file[len(file)-8:]))
	var footer metadata.FileMetaData
	logtest.Must(t, thrift.Unmarshal(new(thrift.CompactProtocol), slices.Clone(file[start:len(file)-8]), &footer))
	for i, group := range footer.RowGroups {
		for j := range group.Columns {
			change(i, &group.Columns[j].MetaData)
		}
	}
	written, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	logtest.Must(t, err)
	return slices.Concat(file[:start], written, binary.LittleEndian.AppendUint32(nil, uint32(len(written))), []byte("PAR1"))
}

// An outcome is all that a scan gives, and the number of batches that it took.
type outcome struct {
	transcript
	stats   format.Stats
	err     error
	digest  string
	batches int
}

func (o *outcome) Write(b table.Batch) error {
	o.batches++
	return o.transcript.Write(b)
}

func scanFiles(t *testing.T, files map[string]string, wanted format.Selection) outcome {
	t.Helper()
	return scanSnapshot(t, objects.NewSnapshot(logtest.Folder(files), 0), wanted)
}

func scanSnapshot(t *testing.T, snapshot *objects.Snapshot, wanted format.Selection) (o outcome) {
	t.Helper()
	rows := format.Table{Snapshot: snapshot, Formats: []format.Format{{Read: parquet.Read}}, Wanted: wanted, Workers: 2}
	if o.stats, o.err = rows.Scan(t.Context(), &o); o.err == nil {
		o.digest = objects.DigestOf(snapshot.Entries())
	}
	return o
}

// checkSkipping compares a scan with one that reads every row group, and reports whether it skipped any.
func checkSkipping(t *testing.T, files map[string]string, wanted format.Selection) bool {
	t.Helper()
	every := wanted
	every.Match = map[string][]string{"kind": {"row"}} // It takes every row, and has to see each.
	want := scanFiles(t, files, every)
	var got outcome
	for _, wanted.Followed = range []bool{true, false} {
		got = scanFiles(t, files, wanted)
		if fmt.Sprint(got.err) != fmt.Sprint(want.err) || wanted.Followed && got.digest != want.digest || !reflect.DeepEqual(got.stats, want.stats) || !slices.Equal(got.rows, want.rows) {
			t.Fatalf("for %+v\n got %d rows, %+v, %v\nwant %d rows, %+v, %v", wanted, len(got.rows), got.stats, got.err, len(want.rows), want.stats, want.err)
		}
	}
	return got.batches < want.batches
}

func oneOf[T any](random *rand.Rand, of ...T) T { return of[random.IntN(len(of))] }

// timedFiles has some files of rows that are a step apart, with a few faults.
func timedFiles(t *testing.T, random *rand.Rand, start time.Time, step time.Duration, count int) map[string]string {
	t.Helper()
	rows, stretch := make([]timed, count), oneOf(random, 10, 25, 40)
	for i := range rows {
		rows[i] = timedAt(start.Add(time.Duration(i) * step))
		rows[i].Region, rows[i].Version, rows[i].Run = new([]string{"eu", "us", " eu", "2.0"}[i/stretch%4]), int32(i/stretch%3), int32(i/7)
	}
	for range random.IntN(4) {
		r, other := &rows[random.IntN(count)], rows[random.IntN(count)]
		oneOf(random,
			func() { *r = other },
			func() { r.Millis, r.Float, r.Text, r.Region = nil, math.NaN(), "", nil },
			func() { r.Seconds, r.Narrow, r.Stamp, r.Day, r.Unsigned = 7, -7, 7, 7, math.MaxUint64 },
			func() { r.Seconds, r.Millis, r.Compact = other.Seconds*1000, &other.Seconds, 20270399 },
			func() { r.X, r.Region = math.Inf(1), new("eu") },
		)()
	}
	files := map[string]string{}
	for i, part := range slices.Collect(slices.Chunk(rows, oneOf(random, count, count/2))) {
		file := logtest.AsParquet(t, part, parquetgo.MaxRowsPerRowGroup(oneOf[int64](random, 10, 13, 20)))
		if random.IntN(8) == 0 {
			file = rewriteFooter(t, file, func(_ int, c *metadata.ColumnMetaData) { c.Statistics.MinValue, c.Statistics.MaxValue = nil, nil })
		}
		files[fmt.Sprintf("logs/site=%d/date=%s/a.parquet", i, time.UnixMilli(part[0].Local).UTC().Format(time.DateOnly))] = string(file)
	}
	return files
}

func TestSkippingRowGroupsChangesNothing(t *testing.T) {
	const count = 120
	skipped := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		// The clocks of Berlin change in the nights after the last two.
		middle := oneOf(random, logtest.EventsStart, time.Date(2027, 3, 27, 0, 0, 0, 0, time.UTC), time.Date(2027, 10, 30, 0, 0, 0, 0, time.UTC))
		step := oneOf(random, 1500*time.Millisecond, 40*time.Minute, 5*time.Hour)
		start := middle.Add(-count / 4 * step)
		files := timedFiles(t, random, start, step, count)
		for range 25 {
			wanted := oneOf(random, logtest.XU.Selection(), decisionlog.Columns{Reward: "x", Propensity: "u"}.Selection())
			wanted.Time = oneOf(random, "seconds", "millis", "narrow", "unsigned", "float", "stamp", "local", "day", "old", "text", "compact", "date")
			wanted.Unit, wanted.Episode = oneOf(random, "", "", "site"), oneOf(random, "", "", "", "", "", "run")
			wanted.TimeZone = oneOf(random, "", "", "Europe/Berlin")
			wanted.Where = oneOf[map[string][]string](random, nil, nil, nil, map[string][]string{"region": {"eu", "2"}}, map[string][]string{"site": {"1"}},
				map[string][]string{"version": {"1.0"}}, map[string][]string{"site": {"7"}, "region": {"us"}})
			switch {
			case wanted.Time == "compact":
				wanted.TimeFormat = "20060102"
			case wanted.Time == "millis" && random.IntN(2) == 0:
				wanted.TimeUnit = "ms"
			case random.IntN(10) == 0:
				wanted.Missing = map[string][]string{wanted.Time: {fmt.Sprint(start.Add(5 * step).Unix())}}
			}
			// The ends of the window often are those of a row group.
			from := 10*random.IntN(count/10) - random.IntN(2)
			wanted.Since = oneOf(random, time.Time{}, start.Add(time.Duration(from)*step))
			wanted.Until = oneOf(random, time.Time{}, start.Add(time.Duration(from+10+10*random.IntN(4))*step))
			switch {
			case !checkSkipping(t, files, wanted):
			case wanted.Where == nil:
				skipped[wanted.Time]++
			case !wanted.KeepEveryRow && wanted.Unit != "" && wanted.Since.IsZero() && wanted.Until.IsZero():
				skipped["a loop's unit"]++
			case wanted.Since.IsZero() && wanted.Until.IsZero():
				for column := range wanted.Where {
					skipped[column]++
				}
			}
		}
	}
	t.Log(skipped)
	for _, column := range []string{"seconds", "millis", "narrow", "stamp", "local", "day", "date", "region", "version", "site", "a loop's unit"} {
		if skipped[column] == 0 {
			t.Errorf("no row group was skipped by %s", column)
		}
	}
}

// hourly is 30 rows in row groups of 10, and the selection of the last 10.
func hourly(t *testing.T, change func([]timed)) ([]byte, format.Selection) {
	t.Helper()
	rows := make([]timed, 30)
	for i := range rows {
		rows[i] = timedAt(logtest.EventsStart.Add(time.Duration(i) * time.Hour))
	}
	change(rows)
	wanted := logtest.XU.Selection()
	wanted.Time, wanted.Since = "millis", logtest.EventsStart.Add(20*time.Hour)
	return logtest.AsParquet(t, rows, parquetgo.MaxRowsPerRowGroup(10)), wanted
}

func TestASkippedRowGroupIsCountedButNotDecoded(t *testing.T) {
	file, wanted := hourly(t, func([]timed) {})
	file = rewriteFooter(t, file, func(group int, c *metadata.ColumnMetaData) {
		if group == 1 {
			c.TotalCompressedSize = 1
		}
	})
	files := map[string]string{"logs/a.parquet": string(file)}
	if got := scanFiles(t, files, wanted); got.err != nil || got.stats.Skipped != (table.Skipped{OutOfRange: 20}) || len(got.rows) != 10 {
		t.Errorf("got %d rows, %+v, %v", len(got.rows), got.stats.Skipped, got.err)
	}
	wanted.Since = wanted.Since.Add(-time.Hour)
	if scanFiles(t, files, wanted).err == nil {
		t.Error("a damaged row group within the window was read")
	}
}

func TestAnAbsentCountOfNullsIsNotTakenForNone(t *testing.T) {
	file, wanted := hourly(t, func(rows []timed) { rows[13].Millis = nil })
	// The library always writes the count, so it is made field 4, which counts distinct values: the next field is then one nearer.
	counted, uncounted := []byte{0x36, 0x02, 0x28, 0x08}, []byte{0x46, 0x02, 0x18, 0x08}
	if !bytes.Contains(file, counted) {
		t.Fatal("the file has no count of one null")
	}
	file = bytes.ReplaceAll(file, counted, uncounted)
	if got := scanFiles(t, map[string]string{"logs/a.parquet": string(file)}, wanted); got.err != nil || got.stats.Skipped != (table.Skipped{OutOfRange: 19, EmptyCell: 1}) {
		t.Errorf("got %+v, %v", got.stats.Skipped, got.err)
	}
}

func TestATimeThatNeverWasIsRefusedOutsideTheWindowToo(t *testing.T) {
	file, wanted := hourly(t, func(rows []timed) {
		for i := range rows {
			rows[i] = timedAt(time.Date(2027, 3, 27, 21+i, 30, 0, 0, time.UTC)) // Berlin's clocks skip the sixth.
		}
	})
	wanted.Time, wanted.TimeZone, wanted.Since = "local", "Europe/Berlin", time.Date(2027, 3, 28, 18, 0, 0, 0, time.UTC)
	got := scanFiles(t, map[string]string{"logs/a.parquet": string(file)}, wanted)
	if fault, ok := errors.AsType[*objects.InputError](got.err); !ok || fault.Row != 6 {
		t.Errorf("got %v", got.err)
	}
}

func TestAStampOfAnExportIsRefusedInTheFilesThatAreRead(t *testing.T) {
	type row struct {
		Time int64   `parquet:"time,timestamp(millisecond)"`
		Seen int64   `parquet:"seen,timestamp(millisecond)"`
		X    float64 `parquet:"x"`
		U    float64 `parquet:"u"`
	}
	files := map[string]string{}
	for day := range 2 {
		rows, exported := make([]row, 10), logtest.EventsStart.AddDate(0, 0, day).UnixMilli()
		for i := range rows {
			rows[i] = row{Time: exported, Seen: exported + int64(i-10)*1000}
		}
		files[fmt.Sprintf("logs/%d.parquet", day)] = string(logtest.AsParquet(t, rows))
	}
	wanted := logtest.XU.Selection()
	wanted.Since = logtest.EventsStart.Add(time.Hour)
	got := scanFiles(t, files, wanted)
	if fault, ok := errors.AsType[*objects.InputError](got.err); !ok || fault.Source != "logs/1.parquet" || !strings.Contains(fault.Problem, "does not change") {
		t.Errorf("got %v", got.err)
	}
}
