package contexts

// About the bytes that each of these takes, besides its texts.
const (
	contextBytes   = 128
	actionSetBytes = 96
	actionBytes    = 40
	firstRowBytes  = 72
	entryBytes     = 64
)

func textBytes(labels []string) (total int) {
	for _, text := range labels {
		total += 16 + len(text)
	}
	return total
}

func mapBytes(probabilities map[string]float64) int { return max(256, 48*len(probabilities)) }

func (t *Table) bytes() (total int) {
	for _, r := range t.rules {
		total += 256 + mapBytes(r.probabilities)
	}
	return total
}

// Bytes is about the memory that a finished index holds.
func (x *Index) Bytes() int { return x.bytes }

// PeakBytes counts the contexts twice, since encoding or joining them makes a copy, and adds what an
// unfinished index holds besides.
func (x *Index) PeakBytes() int { return 2*x.bytes + x.lookupBytes }
