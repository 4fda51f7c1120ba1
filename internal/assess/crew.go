package assess

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs"
	"github.com/plangate/plangate/internal/shards"
)

// An order is the content of one round. It is JSON, so that the same work gives the same bytes.
type order struct {
	Evaluation             v1alpha1.PlanEvaluationSpec
	Plant                  *v1alpha1.PlantModel
	Plan, Logger, Baseline *v1alpha1.Plan

	// Known, in a survey, is the origin of the head that is at hand.
	Known *origin

	// An order without shares is a survey.
	deal
	Head    []byte
	Brief   brief
	Earlier logs.Extent
}

// An answer is a shard's payload.
type answer struct {
	Fault *fault
	// A survey has its head apart, in the bytes that later orders repeat.
	Survey survey
	Head   []byte
	Part   part
}

func encoded[T head | answer](value *T) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(value)
	return out.Bytes(), err
}

func decoded[T head | answer](content []byte) (*T, error) {
	value := new(T)
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(value); err != nil {
		return nil, fmt.Errorf("a worker's message cannot be read: %w", err)
	}
	return value, nil
}

// give has the crew work an order, which it completes with the resources, and takes the sound answers in turn.
func (g *gathering) give(ctx context.Context, o order, take func(shard int, a *answer) error) error {
	found := g.job.referents
	bare := func(plan *v1alpha1.Plan) *v1alpha1.Plan {
		if plan == nil {
			return nil
		}
		return &v1alpha1.Plan{ObjectMeta: metav1.ObjectMeta{Name: plan.Name}, Spec: plan.Spec}
	}
	o.Evaluation, o.Plan, o.Logger, o.Baseline = g.job.evaluation.Spec, bare(found.Plan), bare(found.Logger), bare(found.Baseline)
	if found.Plant != nil {
		o.Plant = &v1alpha1.PlantModel{ObjectMeta: metav1.ObjectMeta{Name: found.Plant.Name}, Spec: found.Plant.Spec}
	}
	content, err := json.Marshal(o)
	if err != nil {
		return err
	}
	round := shards.Order{Content: content, Shards: max(1, len(o.Shares)), Survey: o.Shares == nil}
	return g.job.crew.Do(ctx, round, func(shard int, payload []byte) error {
		a, err := decoded[answer](payload)
		if err != nil {
			return err
		}
		if a.Fault != nil {
			return a.Fault.err()
		}
		return take(shard, a)
	})
}

func (g *gathering) surveyByCrew(ctx context.Context, known *origin) (found survey, err error) {
	err = g.give(ctx, order{Known: known}, func(_ int, a *answer) (err error) {
		if found = a.Survey; a.Head == nil {
			return nil
		}
		if found.Head, err = decoded[head](a.Head); err == nil {
			found.Head.encoded = a.Head
		}
		return err
	})
	if err == nil && found.Head == nil && !known.holds(found.Listed) {
		err = errors.New("a worker's survey lacks the log's head")
	}
	return found, err
}

func (g *gathering) readByCrew(ctx context.Context, how summing, d *deal, take func(int, part) error) error {
	taken := 0
	err := g.give(ctx, order{deal: *d, Head: g.start.encoded, Brief: how.brief(), Earlier: g.earlier}, func(shard int, a *answer) error {
		if shard != taken || !slices.Equal(namesOf(a.Part.stock().Entries), d.Shares[shard].Objects) {
			return fmt.Errorf("the answer of shard %d is not for its objects", shard)
		}
		for _, read := range a.Part.stock().Entries {
			at, _ := slices.BinarySearchFunc(g.listed, read, logs.CompareEntries)
			if err := read.Against(g.listed[at]); err != nil {
				return err
			}
		}
		taken++
		return take(shard, a.Part)
	})
	if err == nil && taken != len(d.Shares) {
		return fmt.Errorf("only %d of %d shards have answered", taken, len(d.Shares))
	}
	return err
}
