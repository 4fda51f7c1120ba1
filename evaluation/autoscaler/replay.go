package autoscaler

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/plangate/plangate/evaluation/autoscaler/hpa"
)

// A signal gives a metric at each row for any number of pods.
type signal struct {
	kind          hpa.Kind
	idle, ceiling float64
	demand        []float64
	warmUp        warmUp
	// unshared says that demand is the metric itself, whatever the pods are.
	unshared bool
}

// value is the metric without its ceiling.
func (s *signal) value(demand, replicas, ready float64) float64 {
	switch {
	case s.unshared:
		return demand
	case s.kind == hpa.ObjectAverage:
		return demand / replicas
	default:
		return max(0, s.idle+demand/ready)
	}
}

// A plant is one account of the service, on which any spec can be replayed.
type plant struct {
	signals []signal
	startup time.Duration
	shape   shape
	// lead is how much earlier the autoscaler saw the demand than the log shows it.
	lead time.Duration
	// jitter is the relative standard deviation of what the autoscaler's readings had, and the log's rates averaged away.
	jitter float64
	// abrupt has the demand jump from row to row, where it otherwise moves in a straight line.
	abrupt bool
}

// normals are the draws of a jitter. Every replay meets the same, so that results repeat and differences are paired.
var normals = func() (draws [4099]float64) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range draws {
		draws[i] = random.NormFloat64()
	}
	return draws
}()

// A path is a service's pods at each row.
type path struct {
	// young are the ready ones that are warming up, for the metric that gauges the demand. It is nil without a warm-up.
	replicas, ready, young []float64
	// decided has, for each of the problem's metrics, the share of the syncs at which it held the replicas above their minimum.
	decided []float64
	// started counts the pods that were added.
	started int
}

// A batch is pods that were asked for together.
type batch struct {
	readyAt time.Duration
	pods    int
}

// A fleet is a workload's pods.
type fleet struct {
	replicas, ready int
	// batches has those that were added and are still there, oldest first. So many of them are ready.
	batches []batch
	started int
}

func (f *fleet) advance(now time.Duration) {
	for ; f.started < len(f.batches) && f.batches[f.started].readyAt <= now; f.started++ {
		f.ready += f.batches[f.started].pods
	}
}

// readySince counts the pods that became ready after a time.
func (f *fleet) readySince(then time.Duration) (pods int) {
	for i := f.started - 1; i >= 0 && f.batches[i].readyAt > then; i-- {
		pods += f.batches[i].pods
	}
	return pods
}

// scale removes the newest pods first, as a ReplicaSet does.
func (f *fleet) scale(replicas int, readyAt time.Duration) {
	if replicas > f.replicas {
		f.batches = append(f.batches, batch{readyAt, replicas - f.replicas})
	}
	for surplus := f.replicas - replicas; surplus > 0 && len(f.batches) > 0; {
		last := &f.batches[len(f.batches)-1]
		gone := min(surplus, last.pods)
		if surplus, last.pods = surplus-gone, last.pods-gone; last.pods == 0 {
			f.batches = f.batches[:len(f.batches)-1]
		}
	}
	f.replicas, f.ready, f.started = replicas, min(f.ready, replicas), min(f.started, len(f.batches))
}

// replay runs a spec on a plant, from the log's first replicas. It reuses the path's memory.
func (s *Study) replay(spec hpa.Spec, on *plant, into *path) {
	n, warming := len(s.seen), on.signals[s.gauged].warmUp.lasts
	if into.replicas == nil {
		into.replicas, into.ready = make([]float64, n), make([]float64, n)
	}
	if into.young == nil && warming > 0 {
		into.young = make([]float64, n)
	}
	into.decided, into.started = make([]float64, len(on.signals)), 0
	metrics, readings := make([]int, len(spec.Metrics)), make([]hpa.Reading, len(spec.Metrics))
	for i, m := range spec.Metrics {
		metrics[i] = s.problem.metric(m.Name)
	}
	first, period := int(math.Ceil(s.Replicas[0])), s.problem.Flags.SyncPeriod
	controller, pods := hpa.New(spec, *s.problem.Flags), fleet{replicas: first, ready: first}
	syncShare, rowsANanosecond := float64(period)/(float64(n)*float64(s.Step)), 1/float64(s.Step)
	var (
		now   time.Duration
		syncs int
	)
	for row := range n {
		rowTime := time.Duration(row) * s.Step
		for ; now <= rowTime; now += period {
			pods.advance(now)
			place := min(max(0, float64(now+on.lead)*rowsANanosecond), float64(n-1))
			for i, metric := range metrics {
				readings[i] = on.read(metric, now, place, 1+on.jitter*normals[(syncs+1009*metric)%len(normals)], &pods)
			}
			syncs++
			next := controller.Sync(now, hpa.Scale{Replicas: pods.replicas, Status: pods.replicas, Ready: pods.ready}, readings)
			into.started += max(0, next-pods.replicas)
			pods.scale(next, now+on.startup)
			if i := controller.Deciding(); i >= 0 && pods.replicas > spec.MinReplicas {
				into.decided[metrics[i]] += syncShare
			}
		}
		pods.advance(rowTime)
		into.replicas[row], into.ready[row] = float64(pods.replicas), float64(pods.ready)
		if warming > 0 {
			into.young[row] = float64(pods.readySince(rowTime - warming))
		}
	}
}

// read is what the autoscaler sees of a metric at a place between rows, with an error by a factor.
func (p *plant) read(metric int, now time.Duration, place, factor float64, pods *fleet) hpa.Reading {
	s, row := &p.signals[metric], int(place)
	demand := s.demand[row]
	if part := place - float64(row); part > 0 {
		if p.abrupt {
			part = math.Round(part)
		}
		demand += part * (s.demand[row+1] - demand)
	}
	if s.warmUp.cost > 0 {
		demand += s.warmUp.cost * float64(pods.readySince(now-s.warmUp.lasts)-pods.readySince(now-unsampledFor))
	}
	value := min(factor*s.value(demand, float64(pods.replicas), float64(pods.ready)), s.ceiling)
	if s.kind == hpa.ObjectAverage {
		value *= float64(pods.replicas)
	}
	return hpa.Reading{Value: value, Counted: pods.ready, Unready: pods.replicas - pods.ready}
}
