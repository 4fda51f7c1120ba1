package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/plangate/plangate/evaluation/internal/linalg"
)

// faded is the sum of squares below which a power of the loop no longer matters to a covariance.
const faded = 1e-14

// A companion is a closed loop in which only the present row and the memory are drawn, and each older
// row is the one before it a step ago. So a product with its transition T costs only the drawn rows.
type companion struct {
	Layout
	// drawn lists the entries of y that are drawn. They are offset + gain · y + N(0, noise), and gain does not read the constant.
	drawn       []int
	offset      []float64
	gain, noise linalg.Matrix
}

func companionOf(l Layout, plant, policy LinearGaussian) companion {
	closed := CloseLoop(l, plant, policy)
	l, _ = l.WithMemory(policy)
	c := companion{Layout: l, drawn: append(linalg.Span(1, l.At(1, 0)), linalg.Span(l.Size(), l.Full())...)}
	c.gain, c.noise = linalg.Pick(closed.Transition, c.drawn, linalg.Span(0, l.Full())), linalg.Pick(closed.Noise, c.drawn, c.drawn)
	for _, row := range linalg.ToRows(c.gain) {
		c.offset, row[0] = append(c.offset, row[0]), 0
	}
	return c
}

// rowsOfIdentity is the given rows of T⁰.
func (c companion) rowsOfIdentity(rows []int) linalg.Matrix {
	power := linalg.Zeros(len(rows), c.Full())
	for i, at := range rows {
		power.Set(i, at, 1)
	}
	return power
}

// Stable reports whether the loop of a plant and a policy settles.
func Stable(l Layout, plant, policy LinearGaussian) bool {
	// With a history, so many products with T cost less than the squarings that they save.
	c, steps := companionOf(l, plant, policy), 1+8*l.History
	whole, power, head := linalg.Zeros(c.Full(), c.Full()), c.rowsOfIdentity(c.drawn), linalg.Zeros(len(c.drawn), len(c.drawn))
	spare := linalg.Zeros(power.Dims())
	for lag := steps - 1; lag >= 0; lag-- {
		power, spare = c.advance(spare, power, c.drawnColumns(head, power)), power
		for i, at := range c.drawn {
			if lag == 0 || lag <= c.History && i < c.Width() {
				whole.SetRow(at+lag*c.Width(), power.RawRowView(i))
			}
		}
	}
	return Settles(whole)
}

// total is the expected cost of the steps from up to to, of which the first has the given law.
func (c companion) total(cost Cost, law Gaussian, from, to int) float64 {
	total, mean, next := c.spreadCost(cost.Curve, law.Covariance, to-from), slices.Clone(law.Mean), make([]float64, len(c.drawn))
	for step := from; step < to; step++ {
		total += cost.At(step, mean)
		for i, offset := range c.offset {
			next[i] = offset + floats.Dot(c.gain.RawRowView(i), mean)
		}
		copy(mean[c.At(1, 0):c.Size()], mean[1:])
		for i, at := range c.drawn {
			mean[at] = next[i]
		}
	}
	return total
}

// spreadCost is Σ tr(C Σ_t) over so many steps from Σ_0, where Σ_{t+1} = T Σ_t Tᵀ + noise. That is
//
//	tr(P Σ_0) + Σ (steps − 1 − t) tr(Tᵗᵀ C Tᵗ noise),  P = Σ Tᵗᵀ C Tᵗ.
//
// Only the drawn rows of P are summed. The others follow from P = C − Tˢᵀ C Tˢ + Tᵀ P T, with s the steps summed.
func (c companion) spreadCost(curve, start linalg.Matrix, steps int) float64 {
	// power has the rows of Tᵗ that are drawn, and those that the cost reads.
	all, drawn := linalg.Span(0, c.Full()), len(c.drawn)
	read := append(slices.Clone(c.drawn), linalg.Span(c.At(1, 0), max(c.At(1, 0), linalg.Rows(curve)))...)
	whole := linalg.Zeros(c.Full(), c.Full())
	linalg.Place(whole, 0, 0, curve)
	weights, power, spare := linalg.Pick(whole, read, read), c.rowsOfIdentity(read), linalg.Zeros(len(read), c.Full())
	head, turned := linalg.Zeros(len(read), drawn), linalg.Zeros(drawn, len(read))
	sum, term, total := linalg.Zeros(drawn, c.Full()), linalg.Zeros(drawn, c.Full()), 0.0
	// All of Tᵗ has faded once its drawn rows have for the whole history.
	for t, quiet := 0, 0; t < steps && quiet <= c.History; t++ {
		linalg.MulTo(term, linalg.MulTo(turned, linalg.TransposeTo(turned, c.drawnColumns(head, power)), weights), power)
		floats.Add(linalg.Data(sum), linalg.Data(term))
		for i := range drawn {
			row, noise := term.RawRowView(i), c.noise.RawRowView(i)
			total += float64(steps-1-t) * (floats.Dot(row[1:c.At(1, 0)], noise[:c.Width()]) + floats.Dot(row[c.Size():], noise[c.Width():]))
		}
		power, spare = c.advance(spare, power, head), power
		if quiet++; !(floats.Dot(linalg.Data(power), linalg.Data(power)) < faded) {
			quiet = 0
		}
	}
	total += floats.Dot(linalg.Data(sum), linalg.Data(linalg.Pick(start, c.drawn, all)))

	advanced := func(a linalg.Matrix) linalg.Matrix {
		return c.advance(linalg.Zeros(a.Dims()), a, c.drawnColumns(linalg.Zeros(linalg.Rows(a), drawn), a))
	}
	last, carried, older := linalg.Mul(weights, power), advanced(sum), linalg.Zeros(c.Width(), c.Full())
	for lag := c.History; lag > 0; lag-- {
		rows := linalg.Span(c.At(lag, 0), c.At(lag+1, 0))
		older = advanced(older)
		floats.Add(linalg.Data(older), linalg.Data(linalg.Mul(linalg.Transpose(linalg.Pick(c.gain, all[:drawn], rows)), carried)))
		floats.Sub(linalg.Data(older), linalg.Data(linalg.Mul(linalg.Transpose(linalg.Pick(power, all[:len(read)], rows)), last)))
		for i, at := range rows {
			floats.Add(older.RawRowView(i)[1:], whole.RawRowView(at)[1:])
			total += floats.Dot(older.RawRowView(i), start.RawRowView(at))
		}
	}
	return total
}

// drawnColumns writes those columns of a over head.
func (c companion) drawnColumns(head, a linalg.Matrix) linalg.Matrix {
	for i := range linalg.Rows(a) {
		from, to := a.RawRowView(i), head.RawRowView(i)
		copy(to[copy(to, from[1:c.At(1, 0)]):], from[c.Size():])
	}
	return head
}

// advance writes a T over out. head has a's drawn columns.
func (c companion) advance(out, a, head linalg.Matrix) linalg.Matrix {
	linalg.MulTo(out, head, c.gain)
	for i := range linalg.Rows(a) {
		floats.Add(out.RawRowView(i)[1:c.At(c.History, 0)], a.RawRowView(i)[c.At(1, 0):c.Size()])
	}
	return out
}
