package decisionlog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/decision/rowblock"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/table"
)

// maxMergedRows bounds the rows that all partitions together hand on unsummed.
const maxMergedRows = 5 * maxHeldRows

// A MergeState is what has been read of the first partitions of a log of decisions. The zero value has
// none. Nothing changes one, so it may be shared.
type MergeState struct {
	logs.PartitionStats
	// held has the pieces of each episode that is not yet summed, by its key, and order those keys.
	held     map[uint64][]heldEpisode
	order    []uint64
	heldRows int
	passed   table.KeySet
	// Sample is that of all the partitions.
	Sample Sample
	tags   tags
}

// Bytes is about the memory that the state takes.
func (m *MergeState) Bytes() int {
	return m.PartitionStats.Bytes() + heldRowBytes*m.heldRows + 8*m.passed.Len() + m.Sample.Bytes
}

// Reopen is as [logs.PartitionStats.Reopen].
func (m *MergeState) Reopen(at format.Bookmarks) *MergeState {
	open := *m
	open.PartitionStats = m.PartitionStats.Reopen(at)
	return &open
}

// Merge returns the state with one more partition. If it also returns the keys of episodes, those were
// cut, and the partitions must be read again with that known.
func (m *MergeState) Merge(p *Partition) (_ *MergeState, cut []uint64, err error) {
	next := *m
	if next.PartitionStats, err = m.PartitionStats.Merge(p.PartitionStats); err != nil {
		return nil, nil, err
	}
	var agree bool
	if next.tags, agree = m.tags.with(p.Tags); !agree {
		return nil, nil, logs.ErrNotMergeable // One reader can say at which row.
	}
	next.Sample = m.Sample.with(p.Sample)
	for _, key := range p.Passed {
		if m.held[key] != nil || m.passed.Has(key) {
			cut = append(cut, key)
		}
	}
	next.held, next.order, next.passed = map[uint64][]heldEpisode{}, slices.Clip(m.order), m.passed.With(p.Passed)
	maps.Copy(next.held, m.held)
	for _, e := range p.Held {
		key := e.key()
		if m.passed.Has(key) {
			cut = append(cut, key)
		}
		if earlier := m.held[key]; earlier == nil {
			next.order = append(next.order, key)
		} else if last := earlier[len(earlier)-1].Rows; e.Rows[0].Time < last[len(last)-1].Time {
			return nil, nil, logs.ErrNotMergeable
		}
		next.held[key], next.heldRows = append(slices.Clip(m.held[key]), e), next.heldRows+countedRows(len(e.Rows), e.Texts)
	}
	if next.heldRows > maxMergedRows || len(cut) > maxHeldRows {
		return nil, nil, logs.ErrNotMergeable
	}
	return &next, cut, nil
}

// ReadBoundaries calls use with the episodes that the state's partitions held back, now whole, and describes a
// log that has just those partitions.
func (d *Log) ReadBoundaries(m *MergeState, source string, settled float64, use func(decision.Log) error) (logs.Summary, error) {
	summary, err := m.Summary()
	if err != nil {
		return summary, err
	}
	s, places := m.Keys.Shape(source), map[string]int{}
	for i, e := range m.Entries {
		s.Objects, places[e.Name] = append(s.Objects, e.Name), i
	}
	if err := s.CheckCounts(0, 0, m.passed.Len()+len(m.order)); err != nil {
		return summary, err
	}
	order := slices.SortedStableFunc(slices.Values(m.order), func(a, b uint64) int { return cmp.Compare(m.held[a][0].Unit, m.held[b][0].Unit) })
	var rows *decoder
	err = use(BlockScanner(func(_ context.Context, actions bool, visit func(*rowblock.Block) error) error {
		rows = &decoder{log: d, settling: func() float64 { return settled }, actions: actions, visit: visit}
		rows.Begin(s)
		maps.Copy(rows.labels.tags, m.tags)
		for _, key := range order {
			for _, e := range m.held[key] {
				if err := s.InPieces(e.batch(places), rows.Write); err != nil {
					return err
				}
			}
		}
		return nil
	}))
	if err != nil {
		return summary, table.Retryable(source, s.Locate(d.restate(err)))
	}
	summary.Kept, summary.Read = summary.Kept+rows.kept, summary.Read+rows.kept
	return summary, nil
}

// batch is given the place of each object in the log.
func (h *heldEpisode) batch(places map[string]int) table.Batch {
	b := table.Batch{Values: h.Values, Texts: h.Texts}
	for _, held := range h.Rows {
		r := table.Row{Line: table.JoinLine(places[held.Object], held.Line), Time: held.Time, Unit: h.Unit, Episode: h.Episode}
		if held.Filtered {
			r.Presence = table.Filtered
		}
		b.Rows = append(b.Rows, r)
	}
	return b
}
