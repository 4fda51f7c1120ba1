package evaluation

// An Interval is an estimate with its confidence bounds. A bound is infinite
// where the logs set none.
type Interval struct {
	Value, Lower, Upper float64
}
