// Package fit turns a log's sums into models by least squares, and tests one fit against another.
//
// [Evidence] cuts each group's sums down to the sufficient statistics of one fit. Evidence adds over
// groups, so a jackknife can leave one out. From it, [Model] fits the plant, [Logger] the behaviour
// policy, and [MomentModel] the dynamics of fitted Q evaluation (FQE). A [HistoryChoice] decides how
// many earlier steps they read, and a [Test] whether more variables or other rows change a fit.
package fit
