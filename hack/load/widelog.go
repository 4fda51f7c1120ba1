package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/plangate/plangate/api/v1alpha1"
)

// The wide plant has independent states, of which the first few each have an action.
const wideStates, wideActions = 8, 2

// wideColumns is in the order of the names, which is that of a Parquet schema.
var wideColumns = strings.Fields("a0 a1 s0 s1 s2 s3 s4 s5 s6 s7")

func widePlant() *v1alpha1.PlantModel {
	return &v1alpha1.PlantModel{ObjectMeta: named("wide", 0), Spec: v1alpha1.PlantModelSpec{Actions: wideColumns[:wideActions], States: wideColumns[wideActions:]}}
}

func diagonal(rows, columns int, value float64) (m v1alpha1.Matrix) {
	for i := range rows {
		m = append(m, make([]float64, columns))
		m[i][i] = value
	}
	return m
}

// A wideLog is one run of the wide plant, which goes on from one file to the next.
type wideLog struct {
	format string
	random *rand.Rand
	states [wideStates]float64
	rows   int
}

func newWideLog(format string) *wideLog {
	return &wideLog{format: format, random: rand.New(rand.NewPCG(1, 2))}
}

// next is a row, to six decimals.
func (l *wideLog) next() (row [wideActions + wideStates]float64) {
	copy(row[wideActions:], l.states[:])
	for i, x := range l.states {
		if l.states[i] = 0.6*x + 0.3*l.random.NormFloat64(); i < wideActions {
			row[i] = -0.1*x + 0.5*l.random.NormFloat64()
			l.states[i] += row[i]
		}
	}
	for i, v := range row {
		row[i] = math.Round(v*1e6) / 1e6
	}
	l.rows++
	return row
}

func (l *wideLog) write(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, write := bufio.NewWriter(file), l.writeCSV
	if l.format == "parquet" {
		write = l.writeParquet
	}
	return errors.Join(write(out, rows), out.Flush(), file.Close())
}

func (l *wideLog) writeCSV(out io.Writer, rows int) error {
	_, err := fmt.Fprintln(out, strings.Join(wideColumns, ","))
	var line []byte
	for ; rows > 0 && err == nil; rows-- {
		line = line[:0]
		for _, v := range l.next() {
			line = append(strconv.AppendFloat(line, v, 'f', -1, 64), ',')
		}
		_, err = out.Write(append(line[:len(line)-1], '\n'))
	}
	return err
}

func (l *wideLog) writeParquet(out io.Writer, rows int) error {
	columns := parquet.Group{}
	for _, name := range wideColumns {
		columns[name] = parquet.Leaf(parquet.DoubleType)
	}
	w := parquet.NewWriter(out, parquet.NewSchema("log", columns), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(1<<18))
	batch := []parquet.Row{slices.Grow(parquet.Row{}, len(wideColumns))}
	for range rows {
		batch[0] = batch[0][:0]
		for i, v := range l.next() {
			batch[0] = append(batch[0], parquet.DoubleValue(v).Level(0, 0, i))
		}
		if _, err := w.WriteRows(batch); err != nil {
			return err
		}
	}
	return w.Close()
}
