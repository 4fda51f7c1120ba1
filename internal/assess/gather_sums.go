package assess

import (
	"context"
	"slices"

	"github.com/plangate/plangate/internal/logs"
)

// sums returns those of the listed objects, and reads only the objects that the shelf lacks.
func (g *gathering) sums(ctx context.Context, how summing) (*account, error) {
	err := g.job.shelf.update(ctx, g.key+" sums "+how.key(), func(k *kept) (err error) {
		g.unlockHead()
		if k.by != g.start.id {
			*k = kept{by: g.start.id, cheap: g.start.Origin.Whole, last: k.last}
		}
		err = g.bringUp(ctx, how, k)
		if tangled(err) {
			k.base, g.alone = nil, g.job.crew != nil && g.job.shards > 1
			k.whole, err = g.extend(ctx, how, nil, g.listed, 1)
		}
		if g.last = k.whole; err == nil {
			k.last = k.whole.stock
		}
		return err
	})
	return g.last, err
}

// bringUp makes the sums that are kept those of the listed objects.
func (g *gathering) bringUp(ctx context.Context, how summing, k *kept) (err error) {
	if g.extends(k.whole) {
		if len(k.whole.stock.Entries) == len(g.listed) {
			return nil
		}
		k.base = k.whole
	} else if err := g.rebase(ctx, how, k); err != nil {
		return err
	}
	k.whole, err = g.extend(ctx, how, k.base, changedFrom(k.base.entries(), g.listed), g.job.shards)
	return err
}

// rebase moves into the base the objects that have stayed as they were while others changed, so
// that they need not be read a third time.
func (g *gathering) rebase(ctx context.Context, how summing, k *kept) error {
	if !g.extends(k.base) {
		k.base = nil
	}
	if k.cheap {
		return nil
	}
	rest, known := changedFrom(k.base.entries(), g.listed), k.last.Entries
	steady := keptFrom(known, rest)
	if first := slices.IndexFunc(rest, func(e logs.Entry) bool { return !among(e, known) }); first >= 0 && !k.last.Timed() {
		steady = rest[:first]
	}
	base, err := g.extend(ctx, how, k.base, steady, g.job.shards)
	if err == nil && g.extends(base) {
		k.base = base
	}
	return err
}

// extends reports whether the log is the objects of an account and some that follow them.
func (g *gathering) extends(a *account) bool {
	if a == nil || !unchanged(a.stock.Entries, g.listed) || g.job.crew != nil && len(g.earlier.Unmeasured(a.stock.Entries)) > 0 {
		return false
	}
	return a.stock.Timed() || unchanged(a.stock.Entries, g.listed[:len(a.stock.Entries)])
}
