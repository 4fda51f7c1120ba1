package assess

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs/cells"
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/objects"
	"github.com/plangate/plangate/internal/referents"
	"github.com/plangate/plangate/internal/sources"
)

// remote reports whether the logs come from a server.
func (j *Job) remote() bool {
	from := j.evaluation.Spec.Logs
	return from != nil && (from.URL != "" || from.Prometheus != nil)
}

func (j *Job) locateLogs() {
	if j.remote() {
		j.source = j.server(sources.Secret{}, sources.Caching{})
	} else {
		j.source = j.site.Path(j.evaluation.Spec.Logs.Path)
	}
}

// readFrom makes a key of the ConfigMap the source of the logs.
func (j *Job) readFrom(ref *v1alpha1.ConfigMapKeyRef) error {
	configMap := j.referents.ConfigMap
	key, content, ok := ref.In(configMap)
	if !ok {
		return j.fault("logs.configMapRef.key", fmt.Sprintf(
			"is %q, but must be one of the keys of ConfigMap %s, [%s]", key, configMap.Name, strings.Join(v1alpha1.KeysOf(configMap), ", ")))
	}
	var modified time.Time
	// The API server dates each writer's last change.
	for _, change := range configMap.ManagedFields {
		if change.Time != nil && change.Time.After(modified) {
			modified = change.Time.Time
		}
	}
	name := fmt.Sprintf("ConfigMap %s, key %s", configMap.Name, key)
	object := objects.Held(name, content, modified)
	object.Stamp = fmt.Sprint(j.Digests.ConfigMap, modified.Unix())
	j.source = objects.Of(name, object)
	return nil
}

// connect returns the source for one run. The Secret is fetched only now, so that a
// verdict outlasts the credentials that it was read with.
func (j *Job) connect(ctx context.Context) (objects.Source, error) {
	source := j.source
	if j.remote() && j.sums.Executor == nil {
		secret, err := j.secret(ctx)
		if err != nil {
			return objects.Source{}, err
		}
		source = j.server(secret, cachingOf(ctx))
	}
	return yielding(Watched(ctx, source)), nil
}

// server returns the source of remote logs, without reaching it.
func (j *Job) server(secret sources.Secret, caching sources.Caching) objects.Source {
	from, network := j.evaluation.Spec.Logs, j.site.Network()
	network.Caching = caching
	if from.Prometheus != nil {
		return network.Prometheus(j.rangeAt(time.Now()), secret)
	}
	return network.URL(from.URL, secret)
}

func (j *Job) secret(ctx context.Context) (sources.Secret, error) {
	ref := j.evaluation.Spec.SecretRef()
	if ref == nil {
		return sources.Secret{}, nil
	}
	field := "spec.logs.secretRef"
	if !j.site.Network().Personal {
		field += fmt.Sprintf(", which must have the label %s=true", v1alpha1.SecretLabel)
	}
	var lookup referents.Lookup
	secret, err := j.site.Secret(ctx, ref.Name)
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
func (j *Job) options() format.Options {
	from := j.evaluation.Spec.Logs
	o := format.Options{
		Format: from.Format, Rename: plain(from.Columns.Rename),
		DateOrder: cells.DateOrder(from.DateOrder), Duplicates: format.Duplicates(from.Duplicates),
		Date: from.Columns.Date, TimeFormat: from.TimeFormat, TimeZone: from.TimeZone, TimeUnit: cells.TimeUnit(from.TimeUnit),
		Header: plainNames(from.Header), Ignore: plainNames(from.Columns.Ignore), Missing: plainValues(from.Missing), Match: plainValues(from.Match),
		Pivot: j.pivot(), Logger: j.loggerName(), Followed: j.Interval() > 0,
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

func (j *Job) where() map[string][]string { return plainValues(j.evaluation.Spec.Logs.Where) }

func plainValues(typed map[string]v1alpha1.CellValues) map[string][]string {
	values := map[string][]string{}
	for column, listed := range typed {
		values[column] = listed
	}
	return values
}

func plainNames(typed []v1alpha1.ColumnName) (names []string) {
	for _, name := range typed {
		names = append(names, string(name))
	}
	return names
}

func plain[Text ~string](typed map[string]Text) map[string]string {
	texts := map[string]string{}
	for key, text := range typed {
		texts[key] = string(text)
	}
	return texts
}
