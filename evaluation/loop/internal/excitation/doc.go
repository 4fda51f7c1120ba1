// Package excitation finds out what moved a log's actions.
//
// An action's effect is known only from movement whose source is known. Any other may be the logger's answer to
// something that is in no column, whose effect would pass for the action's. [Identify] weighs the sources, and says
// which movement the plant is to be fitted on. [TestLogger] tests a stated logger against the rows, and [TraceOf]
// looks for an actuator whose rounding would pass for dither.
package excitation
