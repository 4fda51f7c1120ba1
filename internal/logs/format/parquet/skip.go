package parquet

import (
	"io"
	"slices"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
)

// skipGroups passes over the next row groups, as far as the parser can count their rows as left out without seeing them.
func (r *reader) skipGroups(p *format.Parser) {
	for ; r.left == 0 && r.groups < r.file.Groups() && r.skips(p, r.groups, r.decoded); r.groups++ {
		rows := r.file.GroupRows(r.groups)
		r.decoded, r.skipped = r.decoded+rows, r.skipped+rows
	}
}

// skips reports whether a row group, which follows so many rows, need not be decoded. If so, the parser has counted its rows.
func (r *reader) skips(p *format.Parser, group int, before int64) bool {
	rows := r.file.GroupRows(group)
	return rows == 0 || p.Skip(before+1, rows, func(place int) (format.Vector, bool) {
		at := slices.IndexFunc(r.places, func(places []int) bool { return slices.Contains(places, place) })
		v, ok := r.file.Bounds(group, r.wants[at])
		return format.Vector(v), ok
	})
}

// excerpt has only the footer and the other row groups digested, if some will be skipped. A followed log must
// show that none of its bytes change, and a compressed file is digested as it is stored.
func (r *reader) excerpt(content *io.SectionReader) {
	var (
		trial  format.Parser
		before int64
	)
	trial.Start(r.layout)
	from, to := r.file.FooterSpan()
	used := []objects.Span{{From: from, To: to}}
	for group := range r.file.Groups() {
		rows := r.file.GroupRows(group)
		if r.skips(&trial, group, before) {
			r.toSkip += rows
		} else {
			for from, to := range r.file.GroupSpans(group) {
				used = append(used, objects.Span{From: from, To: to})
			}
		}
		before += rows
	}
	if r.toSkip > 0 && !r.in.Wanted.Followed && !r.in.Compressed {
		r.size = r.in.Excerpt(content, used)
	}
}
