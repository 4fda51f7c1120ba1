package loop

// keepStart has an episode's first y summed with the batch.
func (b *batch) keepStart(depth int, start []float64) {
	b.starts[depth] = append(b.starts[depth], start...)
}

// sumStarts fills startRow's tables, and forgets the starts.
func (b *batch) sumStarts() {
	room, l := b.chunk.scratch, b.of.view.stored
	for depth, kept := range b.starts {
		if len(kept) == 0 {
			continue
		}
		mark, size := room.mark(), l.withHistory(depth).size()
		y, table := room.sheet(size, len(kept)/size), b.table(&b.sums, startRow, depth)
		for i := range size {
			for start, values := 0, y.unpadded(i); start < len(values); start++ {
				values[start] = kept[start*size+i]
			}
			y.part(0, i+1).dots(table[packed(l.observed()+i)+l.observed():], y.at(i))
		}
		b.starts[depth] = kept[:0]
		room.release(mark)
	}
}
