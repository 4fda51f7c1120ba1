package parquet

import (
	"context"
	"slices"

	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/format/parquet/columnar"
	"github.com/plangate/plangate/internal/logs/table"
	"github.com/plangate/plangate/internal/objects"
)

// offerPreviews lets the input decode the first page of each column that it asks for and that could hold times.
func offerPreviews(ctx context.Context, in *format.Input, file *columnar.File) {
	typed := func(name string) (place int, kind columnar.Kind, _ format.Preview) {
		if place = slices.IndexFunc(file.Columns, func(c columnar.Column) bool { return c.Name == name }); place < 0 {
			return place, columnar.Other, format.Preview{}
		}
		c := file.Columns[place]
		return place, c.Kind, format.Preview{Zoneless: c.Zoneless(), TimeOfDay: c.TimeOfDay()}
	}
	in.Timestamps = func(name string) (format.Preview, bool) {
		_, kind, preview := typed(name)
		return preview, kind == columnar.Time
	}
	in.Preview = func(name string) (format.Preview, error) {
		place, kind, preview := typed(name)
		if kind == columnar.Other || kind == columnar.List {
			return format.Preview{}, nil
		}
		texts, err := firstTexts(ctx, in, file, place)
		preview.Cells = format.PreviewOf(texts).Cells
		return preview, err
	}
}

func firstTexts(ctx context.Context, in *format.Input, file *columnar.File, place int) ([]string, error) {
	// The layout only sizes the memory that is reserved.
	r := reader{in: in, file: file, layout: new(format.Layout), wants: []columnar.Want{{Column: place, Texts: true, FirstRows: format.PreviewRows}}, held: table.NewMemoryItem(ctx)}
	defer r.held.Release()
	defer r.closeGroup()
	var v columnar.Vector
	err := objects.Guard(in.Name, func() error {
		if err := r.nextGroup(); err != nil || r.left == 0 {
			return err
		}
		return r.fault(r.cursors[0].Read(int(min(r.left, format.PreviewRows)), false, &v))
	})
	return v.Texts, err
}
