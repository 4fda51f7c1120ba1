package assesstest

import (
	"context"

	"github.com/plangate/plangate/internal/tasks"
)

// An Executor works one index after another, in this process.
type Executor func(ctx context.Context, content []byte, index int) (payload []byte, err error)

// Do implements tasks.Executor.
func (work Executor) Do(ctx context.Context, task tasks.Task, take func(int, []byte) error) error {
	for index := range task.Count {
		payload, err := work(ctx, task.Content, index)
		if err == nil {
			err = take(index, payload)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
