package sums

import "github.com/plangate/plangate/evaluation/internal/linalg"

// keepStart has an episode's first y summed with the batch.
func (b *batch) keepStart(depth int, start []float64) {
	b.starts[depth] = append(b.starts[depth], start...)
}

// sumStarts fills startRow's tables, and forgets the starts.
func (b *batch) sumStarts() {
	scratch, l := b.chunk.Scratch, b.spec.View.Stored
	for depth, kept := range b.starts {
		if len(kept) == 0 {
			continue
		}
		mark, size := scratch.Mark(), l.WithHistory(depth).Size()
		y, table := scratch.Columns(size, len(kept)/size), b.table(&b.sums, startRow, depth)
		for i := range size {
			for start, values := 0, y.Unpadded(i); start < len(values); start++ {
				values[start] = kept[start*size+i]
			}
			y.Part(0, i+1).Dots(table[linalg.Packed(l.Observed()+i)+l.Observed():], y.At(i))
		}
		b.starts[depth] = kept[:0]
		scratch.Release(mark)
	}
}
