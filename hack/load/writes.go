package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/plangate/plangate/internal/controlplane"
)

// writes counts requests, refused ones included, by verb and resource.
type writes map[string]int

// writesAfter pauses, and returns the API server's count of the writes so far. It leaves out
// Leases, which the API server renews itself, and which an operator with default flags has none of.
func writesAfter(ctx context.Context, plane *controlplane.ControlPlane, pause time.Duration) (writes, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(pause):
	}
	page, err := plane.Kubectl(ctx, "get", "--raw", "/metrics").Output()
	if err != nil {
		return nil, fmt.Errorf("read the API server's metrics: %w", err)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	counts := writes{}
	for _, series := range families["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range series.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if slices.Contains([]string{"POST", "PUT", "PATCH", "APPLY", "DELETE"}, labels["verb"]) && labels["resource"] != "leases" {
			counts[strings.TrimSuffix(labels["verb"]+" "+labels["resource"]+"/"+labels["subresource"], "/")] += int(series.GetCounter().GetValue())
		}
	}
	if len(counts) == 0 {
		return nil, errors.New("the API server's apiserver_request_total counts no writes at all")
	}
	return counts, nil
}

// settle returns the writes so far, once they have paused. An operator that never pauses is
// given a minute, and its writes then show as idle ones.
func settle(ctx context.Context, plane *controlplane.ControlPlane) (now writes, err error) {
	for range time.Minute / settling {
		before := now
		if now, err = writesAfter(ctx, plane, settling); err != nil || maps.Equal(before, now) {
			break
		}
	}
	return now, err
}

// since gives the total of the writes since earlier, and then its parts.
func (w writes) since(earlier writes) string {
	total, parts := 0, ""
	for _, kind := range slices.Sorted(maps.Keys(w)) {
		if n := w[kind] - earlier[kind]; n > 0 {
			total, parts = total+n, parts+fmt.Sprintf("\n  %5d %s", n, kind)
		}
	}
	return fmt.Sprint(total, parts)
}
