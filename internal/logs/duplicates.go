package logs

// A deduplicator is the drain that keeps one of the rows for one time in a run.
type deduplicator struct {
	to    drain
	keep  Duplicates
	shape shape
	// out ends with the last row seen, which a later one may yet replace.
	out     batch
	skipped int64
}

func (d *deduplicator) begin(s shape) {
	d.shape = s
	d.to.begin(s)
}

func (d *deduplicator) take(b batch) error {
	if d.keep == "" || d.shape.time == "" {
		return d.to.take(b)
	}
	width, out := d.shape.width, &d.out
	for i, r := range b.rows {
		values, last := b.values[i*width:][:width], len(out.rows)-1
		if last < 0 || r.time != out.rows[last].time || r.unit != out.rows[last].unit || r.episode != out.rows[last].episode {
			out.rows, out.values = append(out.rows, r), append(out.values, values...)
			continue
		}
		if d.skipped++; d.keep == KeepLast {
			out.rows[last].line, out.rows[last].content = r.line, r.content
			copy(out.values[last*width:], values)
		}
	}
	settled := max(0, len(out.rows)-1)
	err := d.to.take(batch{rows: out.rows[:settled], values: out.values[:settled*width]})
	out.rows, out.values = append(out.rows[:0], out.rows[settled:]...), append(out.values[:0], out.values[settled*width:]...)
	return err
}

// flush hands on the last row.
func (d *deduplicator) flush() error {
	defer d.out.reset()
	return d.to.take(d.out)
}

func (d *deduplicator) finish(unplaced Skipped) (Summary, error) {
	if err := d.flush(); err != nil {
		return Summary{}, err
	}
	unplaced.Duplicate += d.skipped
	return d.to.finish(unplaced)
}
