package assess

import (
	"context"
	"fmt"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/referents"
	"github.com/plangate/plangate/internal/sources"
)

// remote reports whether the logs come from a server.
func (j *Job) remote() bool {
	from := j.evaluation.Spec.Logs
	return from != nil && (from.URL != "" || from.Prometheus != nil)
}

// connect returns the job with its source for one run. The Secret is fetched only now, so
// that a verdict outlasts the credentials that it was read with.
func (j *Job) connect(ctx context.Context) (*Job, error) {
	connected := *j
	if j.remote() && j.crew == nil {
		secret, err := j.secret(ctx)
		if err != nil {
			return nil, err
		}
		connected.source = j.server(secret)
	}
	connected.source = watched(ctx, connected.source)
	return &connected, nil
}

// server returns the source of remote logs, without reaching it.
func (j *Job) server(secret sources.Secret) logs.Source {
	from := j.evaluation.Spec.Logs
	if from.Prometheus != nil {
		return j.store.Network().Prometheus(j.rangeAt(time.Now()), secret)
	}
	return j.store.Network().URL(from.URL, secret)
}

func (j *Job) secret(ctx context.Context) (sources.Secret, error) {
	ref := j.evaluation.Spec.SecretRef()
	if ref == nil {
		return sources.Secret{}, nil
	}
	field := "spec.logs.secretRef"
	if !j.store.Network().Personal {
		field += fmt.Sprintf(", which must have the label %s=true", v1alpha1.SecretLabel)
	}
	var lookup referents.Lookup
	secret, err := j.store.Secret(ctx, ref.Name)
	if lookup.Note(err, "Secret", ref.Name, field); err != nil {
		return sources.Secret{}, lookup.Err()
	}
	return sources.Secret{Name: ref.Name, Data: secret.Data}, nil
}

// rangeAt fixes what is asked of Prometheus. A log that is followed ends before the steps
// whose values may still change.
func (j *Job) rangeAt(now time.Time) sources.Range {
	from, options := j.evaluation.Spec.Logs.Prometheus, j.options()
	if j.Interval() > 0 {
		now = now.Add(-sources.Settling)
	}
	r := sources.Range{URL: from.URL, Step: from.Step.Duration, UnitLabel: from.UnitLabel, Queries: plain(from.Queries), Since: options.Since, Until: now}
	if !options.Until.IsZero() && options.Until.Before(now) {
		r.Until = options.Until
	}
	return r
}

// options says how the logs' files are read.
func (j *Job) options() logs.Options {
	from := j.evaluation.Spec.Logs
	o := logs.Options{
		Format: from.Format, Rename: plain(from.Columns.Rename),
		DateOrder: logs.DateOrder(from.DateOrder), Duplicates: logs.Duplicates(from.Duplicates),
	}
	for _, name := range from.Header {
		o.Header = append(o.Header, string(name))
	}
	if from.Since != nil {
		o.Since = from.Since.UTC()
	}
	if from.Until != nil {
		o.Until = from.Until.UTC()
	}
	if from.Prometheus != nil {
		o.Format = "CSV"
	}
	return o
}

func plain[Text ~string](typed map[string]Text) map[string]string {
	texts := map[string]string{}
	for key, text := range typed {
		texts[key] = string(text)
	}
	return texts
}
