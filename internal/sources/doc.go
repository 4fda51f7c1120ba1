// Package sources finds a log's objects in folders, at URLs, in S3 and in Prometheus.
//
// Its errors reach a status, and so hold no credential, no URL's query and nothing that a
// server said. A fault that only a change of the spec can mend is a *objects.InputError.
package sources
