package sources

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/flate"
	"k8s.io/utils/lru"

	"github.com/plangate/plangate/internal/objects"
)

const (
	// overlap is how far before its last row a kept log is asked for again. It counts from that row, and not
	// from the end of the range, so that a server that has fallen behind leaves no hole when it catches up.
	overlap = time.Hour
	// One reading in wholeEvery asks for everything, and so finds what has changed before the overlap.
	wholeEvery = 20
	// One log takes at most one part in logShare of a cache.
	logShare = 2
)

// rangeDependent matches the functions of PromQL and MetricsQL whose value at a step depends on the range or the
// time of the request. One that it misses shows in the overlap, or at the next reading of everything.
var rangeDependent = regexp.MustCompile(`(?i)\b(start|end|range|now|rand|any|limitk|limit_offset|outliersk|interpolate|` +
	`smooth_exponential|remove_resets|drop_empty_series|keep_(last|next)_value|(range|running|rand|topk|bottomk|outliers)_\w+)\s*([(#]|\b(by|without)\b)`)

// A RangeCache keeps the logs that were last read from Prometheus, up to so many bytes. It is safe for concurrent use.
type RangeCache struct {
	capacity int

	mutex sync.Mutex
	used  int
	logs  *lru.Cache
}

// NewRangeCache returns an empty cache.
func NewRangeCache(bytes int) *RangeCache {
	c := &RangeCache{capacity: bytes}
	c.logs = lru.NewWithEvictionFunc(0, func(_ lru.Key, log any) { c.used -= log.(*keptLog).bytes() })
	return c
}

// Caching says what a reading of Prometheus does with a cache. The zero value keeps nothing.
type Caching struct {
	Cache *RangeCache
	// Namespace and Name are those of the evaluation, which takes no rows that another has read.
	Namespace, Name string
	// Resume lets the reading take the rows before the overlap from the cache. The server may have changed those since.
	Resume bool
}

// A keptLog is a whole reading of a range. It never changes.
type keptLog struct {
	// deflated is the CSV, which has size bytes.
	deflated []byte
	size     int64
	// overlap is where the overlap begins, and digest is that of the CSV from there on.
	overlap position
	digest  []byte
	series  map[string]map[string]uint64
	// resumed counts the readings since the last that asked for everything.
	resumed int
}

// A position is a step, and the length of the CSV before it.
type position struct{ step, offset int64 }

func (k *keptLog) bytes() int {
	const perMap, perSeries = 512, 64
	bytes := perMap + cap(k.deflated)
	for _, units := range k.series {
		bytes += perMap
		for unit := range units {
			bytes += perSeries + len(unit)
		}
	}
	return bytes
}

// A cachedRange is the place of one reading in a cache. With a nil cache, it keeps nothing.
type cachedRange struct {
	Caching
	key [sha256.Size]byte
}

// of returns the place of a range, which holds everything that its log depends on but its end.
func (c Caching) of(r Range, secret Secret) cachedRange {
	if slices.ContainsFunc(slices.Collect(maps.Values(r.Queries)), rangeDependent.MatchString) {
		return cachedRange{}
	}
	first, _ := r.steps()
	return cachedRange{c, sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q %d %d",
		c.Namespace, c.Name, r.URL, secret.Data, r.Queries, r.UnitLabel, r.Step, first))}
}

// resume takes a pager that has not begun, and returns the log as the kept rows and then the pager's. It
// returns nil, and leaves the pager as it is, unless rows are kept and the server still gives their overlap.
func (c cachedRange) resume(p *pager) (io.Reader, error) {
	if c.Cache == nil || !c.Resume {
		return nil, nil
	}
	found, _ := c.Cache.logs.Get(c.key)
	kept, ok := found.(*keptLog)
	if !ok || kept.resumed+1 == wholeEvery {
		return nil, nil
	}
	rest := *p
	rest.next, rest.offset, rest.resumed = kept.overlap.step, kept.overlap.offset, kept.resumed+1
	rest.series = map[string]map[string]uint64{}
	for column, units := range kept.series {
		rest.series[column] = maps.Clone(units)
	}
	digest, err := digestOf(io.LimitReader(&rest, kept.size-kept.overlap.offset))
	if err != nil || !bytes.Equal(digest, kept.digest) {
		return nil, err
	}
	*p = rest
	return io.MultiReader(flate.NewReader(bytes.NewReader(kept.deflated)), p), nil
}

// keep stores the log of a pager that has come to its end, in place of any earlier one.
func (c cachedRange) keep(p *pager, log *io.SectionReader) error {
	if c.Cache == nil {
		return nil
	}
	c.Cache.put(c.key, nil)
	if len(p.recent) == 0 {
		return nil
	}
	first, _ := p.Range.steps()
	start := position{max(first, p.recent[len(p.recent)-1].step-p.overlapSteps()), p.recent[0].offset}
	kept := &keptLog{size: log.Size(), overlap: start, series: p.series, resumed: p.resumed}
	var err error
	if kept.digest, err = digestOf(io.NewSectionReader(log, start.offset, kept.size-start.offset)); err != nil {
		return err
	}
	kept.deflated, err = deflate(io.NewSectionReader(log, 0, kept.size), c.Cache.capacity/logShare-kept.bytes())
	if kept.deflated != nil {
		c.Cache.put(c.key, kept)
	}
	return err
}

// put replaces the log under a key, or removes it for nil, and evicts those that were used longest ago.
func (c *RangeCache) put(key [sha256.Size]byte, log *keptLog) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.logs.Remove(key); log != nil {
		c.logs.Add(key, log)
		c.used += log.bytes()
	}
	for c.used > c.capacity {
		c.logs.RemoveOldest()
	}
}

func (r Range) overlapSteps() int64 { return int64(overlap / r.Step) }

// note records that the next row is of this step, and forgets the steps before its overlap.
func (p *pager) note(step int64) {
	if len(p.recent) == 0 || p.recent[len(p.recent)-1].step < step {
		p.recent = append(p.recent, position{step, p.offset + int64(p.unread.Len())})
	}
	for p.recent[0].step < step-p.overlapSteps() {
		p.recent = p.recent[1:]
	}
}

func digestOf(content io.Reader) ([]byte, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, content)
	return sum.Sum(nil), err
}

// deflate returns nil as soon as the result is over the limit.
func deflate(content io.Reader, limit int) ([]byte, error) {
	const chunk = 256 << 10
	var deflated bytes.Buffer
	w, err := flate.NewWriter(&deflated, flate.BestSpeed)
	for err == nil && deflated.Len() <= limit {
		_, err = io.CopyN(w, content, chunk)
	}
	if err := objects.IgnoreEOF(err); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil || deflated.Len() > limit {
		return nil, err
	}
	return bytes.Clone(deflated.Bytes()), nil
}
