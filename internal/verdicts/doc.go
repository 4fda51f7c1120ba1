// Package verdicts tells delivery tools over HTTP whether a change of revision has a
// pass. It writes nothing, and reads past the cache, so any replica can answer.
package verdicts
