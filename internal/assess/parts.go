package assess

import (
	"context"
	"errors"

	"github.com/plangate/plangate/evaluation/decision"
	"github.com/plangate/plangate/evaluation/loop"
	"github.com/plangate/plangate/internal/logs"
)

// rounds is how often the shares are read at most. The first shows all that the second needs.
const rounds = 2

// A summing sums the parts of one kind of log for one question, and joins them.
type summing interface {
	// key is the same for two of one head if they give the same sums.
	key() string
	brief() brief
	// read sums share i. It is given the sums before that if they are at hand.
	read(ctx context.Context, before *account, d *deal, i int) (part, error)
	// join adds the part that was read of share i. If it amends the deal, all shares must be read again.
	join(before *account, p part, d *deal, i int) (_ *account, amended bool, _ error)
}

// A brief is what a worker needs, besides the resources and the head, to sum as the others do.
type brief struct {
	Histories [2]int
	Settled   float64
}

// A deal is some objects in shares, and the episodes that are known to lie in several.
type deal struct {
	Shares []share
	Cut    []uint64
}

// A share is the objects of one part, and what their reader must be told of the others.
type share struct {
	Objects []string
	Midway  bool
	Guides  []loop.Guide
}

// A part is what comes of a share. It has the fields of its kind of log.
type part struct {
	Rows *logs.Part
	Loop *loop.Part

	Episodes  *logs.DecisionPart
	Decisions []byte
}

func (p part) stock() *logs.Stock {
	switch {
	case p.Rows != nil:
		return &p.Rows.Stock
	case p.Episodes != nil:
		return &p.Episodes.Stock
	default:
		return &logs.Stock{}
	}
}

// An account is the sums of a log's first parts. Nothing changes one.
type account struct {
	stock logs.Stock
	size  int

	rows *logs.Ledger
	loop *loop.Tally

	episodes  *logs.DecisionLedger
	decisions *decision.Tally
}

func (a *account) entries() []logs.Entry {
	if a == nil {
		return nil
	}
	return a.stock.Entries
}

func (a *account) bytes() int {
	if a == nil {
		return 0
	}
	return a.size
}

// tangled reports whether an error says no more than that the log must be read as one part.
func tangled(err error) bool {
	return errors.Is(err, logs.ErrTangled) || errors.Is(err, loop.ErrManySeams)
}

// extend adds objects to an account, which may be nil, in up to so many parts.
func (g *gathering) extend(ctx context.Context, how summing, from *account, objects []logs.Entry, count int) (*account, error) {
	if len(objects) == 0 {
		return from, nil
	}
	d := &deal{Shares: shareOut(objects, max(1, count))}
	d.Shares[0].Midway = from != nil
	for range rounds {
		sums, again := from, false
		err := g.readShares(ctx, how, from, d, func(i int, p part) (err error) {
			var amended bool
			sums, amended, err = how.join(sums, p, d, i)
			again = again || amended
			return err
		})
		if err != nil {
			return nil, err
		}
		if !again {
			return sums, nil
		}
	}
	return nil, logs.ErrTangled
}

func (g *gathering) readShares(ctx context.Context, how summing, from *account, d *deal, take func(int, part) error) error {
	if g.job.crew != nil {
		return g.readByCrew(ctx, how, d, take)
	}
	if from == nil {
		from = &account{}
	}
	p, err := how.read(ctx, from, d, 0)
	if err != nil {
		return err
	}
	return take(0, p)
}

// shareOut cuts the objects, in their order, into up to so many shares of about one size.
func shareOut(objects []logs.Entry, count int) []share {
	weight := func(e logs.Entry) int64 { return max(1, e.Size) }
	var left, taken int64
	for _, o := range objects {
		left += weight(o)
	}
	shares := []share{{}}
	for i, o := range objects {
		// The last share is closed once it is nearer to its due without the object, or the others would go empty.
		if open := int64(count - len(shares)); taken > 0 && open > 0 && (2*taken+weight(o) > 2*left/(open+1) || int64(len(objects)-i) <= open) {
			shares, left, taken = append(shares, share{Midway: true}), left-taken, 0
		}
		last := &shares[len(shares)-1]
		last.Objects, taken = append(last.Objects, o.Name), taken+weight(o)
	}
	return shares
}
