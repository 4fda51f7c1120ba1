// Package loop evaluates a plan for a feedback loop from the logs of another.
//
// The loop is x' = A x + B u + o + w with Gaussian noise, the plan is affine, and
// the cost is quadratic. [Certify] says, from the model alone, whether so many
// rows could evaluate the plan. [Evaluate] reads a log, certifies, and estimates
// the plan's cost and its difference from the logs' own.
//
// No method holds the log. Rows go into sums for each of at most 80 groups, and
// FQE and Model read only those; PDIS, MIS and DR scan the log again to weigh it.
// docs/methods.md has the formulas.
//
// Inside, every column is centred and scaled (frame.go), and each step is one
// vector y = (1, z_t, z_{t−1}, …) with z = (x, u) (layout.go), so that an offset
// is a coefficient like any other and a plant with memory needs no code of its own.
package loop
