// Package metrics exports evaluations and gates to Prometheus. Their series are read from
// the objects at each scrape, so an object that is deleted leaves none.
package metrics
