package background

import (
	"context"
)

// Stages are what a [Pipeline] does with each job, in this order. Any of them may be nil.
type Stages[Job any] struct {
	// Serial runs in the background on one job at a time, in the order of submission.
	Serial func(*Job) error
	// Parallel runs in the background on several jobs at once.
	Parallel func(*Job) error
	// Collect runs on the caller's goroutine, within Submit and Flush, in the order of submission.
	Collect func(*Job) error
}

// A Pipeline works on jobs in the background while its caller fills the next. One goroutine calls its methods.
//
// A job is collected only when it is needed again, or by Flush, so what the caller sees never depends on
// timing or on the number of cores. The earliest job that fails ends the pipeline: no later one is collected,
// and every call from then on returns its error. A panic is repeated where the error would be returned.
type Pipeline[Job any] struct {
	ctx    context.Context
	cancel context.CancelFunc
	stages Stages[Job]

	// slots is a ring, in which the jobs from collected up to submitted are under way.
	slots                []slot[Job]
	submitted, collected int
	// turn says, once the last job has left Serial, whether it succeeded there.
	turn chan bool
	err  error
}

type slot[Job any] struct {
	job     Job
	running Group
	err     error
}

// NewPipeline returns a pipeline of so many jobs, which start as zero values. Once the context ends, it
// begins no more work and fails with the context's error. The caller must Close it.
func NewPipeline[Job any](ctx context.Context, jobs int, stages Stages[Job]) *Pipeline[Job] {
	p := &Pipeline[Job]{stages: stages, slots: make([]slot[Job], jobs)}
	p.ctx, p.cancel = context.WithCancel(ctx)
	return p
}

// Job returns the job to fill next. It is as the stages last left it.
func (p *Pipeline[Job]) Job() *Job { return &p.slot(p.submitted).job }

func (p *Pipeline[Job]) slot(number int) *slot[Job] { return &p.slots[number%len(p.slots)] }

// Submit starts work on the job that was filled. If no other is free, it waits for the oldest and collects it.
func (p *Pipeline[Job]) Submit() error {
	if p.err != nil {
		return p.err
	}
	s, turn := p.slot(p.submitted), p.turn
	if p.stages.Serial != nil {
		p.turn = make(chan bool, 1)
	}
	next := p.turn
	s.running.Go(func() {
		if s.err = p.runSerial(&s.job, turn, next); s.err == nil {
			s.err = p.run(p.stages.Parallel, &s.job)
		}
	})
	p.submitted++
	return p.collectUntil(len(p.slots) - 1)
}

// Flush waits for every job that was submitted, and collects it. More may be submitted afterwards.
func (p *Pipeline[Job]) Flush() error { return p.collectUntil(0) }

// Close abandons the jobs that were not collected, and returns once no goroutine is left. It repeats
// a panic that the caller has not seen.
func (p *Pipeline[Job]) Close() {
	if p.cancel(); p.err == nil {
		p.err = p.ctx.Err()
	}
	for i := range p.slots {
		defer p.slots[i].running.Wait() // One job's panic must not cut short the wait for the others.
	}
}

func (p *Pipeline[Job]) collectUntil(underWay int) error {
	for p.err == nil && p.submitted-p.collected > underWay {
		p.collectOldest()
	}
	return p.err
}

func (p *Pipeline[Job]) collectOldest() {
	s, failed := p.slot(p.collected), true
	defer func() {
		if failed {
			p.Close()
		}
	}()
	s.running.Wait()
	if p.err = s.err; p.err == nil {
		p.err = p.run(p.stages.Collect, &s.job)
	}
	p.collected, failed = p.collected+1, p.err != nil
}

// runSerial waits for a job's turn, and passes the turn on even if the stage panics.
func (p *Pipeline[Job]) runSerial(job *Job, turn <-chan bool, next chan<- bool) error {
	if p.stages.Serial == nil {
		return nil
	}
	defer close(next)
	if turn != nil && !<-turn {
		return context.Canceled // The caller sees the earlier job's failure instead.
	}
	err := p.run(p.stages.Serial, job)
	next <- err == nil
	return err
}

func (p *Pipeline[Job]) run(stage func(*Job) error, job *Job) error {
	if err := p.ctx.Err(); err != nil || stage == nil {
		return err
	}
	return stage(job)
}
