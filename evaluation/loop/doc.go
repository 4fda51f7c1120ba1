// Package loop estimates what a plan would cost on a feedback loop, from the logs of the policy that
// ran there. This is off-policy evaluation: the plan is the target policy, and the logger the behaviour policy.
//
// The loop is x' = A x + B u + o + w with Gaussian noise, the plan is affine, and the cost is quadratic.
//
// # Evaluating a plan
//
// Fill in a [Problem] with the names of the columns, a [Plan] and a [Cost], and pass it to [Evaluate] with
// the log. That takes four steps:
//
//  1. It reads the log once, into sums whose size does not grow with the log.
//  2. It certifies that the log can evaluate the plan. If not, the [Certificate] holds a refusal.
//  3. It estimates the plan's cost, and its difference from the baseline, by a [Method].
//  4. It checks the method's assumptions, and widens the intervals to allow for any that fail.
//
// [Result.Verdict] then judges the difference, and [Result.Advice] says how to get a verdict where there
// is none. A [Cache] evaluates further plans on one log without reading it again, and [NewDraft] proposes
// a plant, a cost and a first plan.
//
// # Before there are logs
//
// On a stated [Plant], [Certify] says whether so many rows could evaluate a plan, [Design] what each size
// of dither would cost and buy, and [Simulate] makes a log.
//
// docs/methods.md in the repository has the formulas.
package loop
