package background_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/plangate/plangate/internal/background"
)

// The tests run in synctest's bubbles, where sleep takes no time and a goroutine that is left blocked is a failure.

// submit numbers jobs from 1 to count, and flushes them.
func submit(p *background.Pipeline[int], count int) error {
	defer p.Close()
	for number := 1; number <= count; number++ {
		*p.Job() = number
		if err := p.Submit(); err != nil {
			return err
		}
	}
	return p.Flush()
}

// laterIsQuicker makes jobs end out of order.
func laterIsQuicker(job int) { time.Sleep(time.Duration(100-job) * time.Second) }

func TestJobsKeepTheirOrderAndTheirBuffers(t *testing.T) {
	for _, size := range []int{1, 2, 8} {
		synctest.Test(t, func(t *testing.T) {
			var serial, collected []int
			buffers := map[*int]bool{}
			err := submit(background.NewPipeline(t.Context(), size, background.Stages[int]{
				Serial:   func(job *int) error { laterIsQuicker(*job); serial = append(serial, *job); return nil },
				Parallel: func(job *int) error { laterIsQuicker(10 * *job); *job *= -1; return nil },
				Collect:  func(job *int) error { collected, buffers[job] = append(collected, -*job), true; return nil },
			}), 9)
			want := []int{1, 2, 3, 4, 5, 6, 7, 8, 9}
			if err != nil || !slices.Equal(serial, want) || !slices.Equal(collected, want) || len(buffers) != size {
				t.Errorf("%d jobs: ran %v and collected %v in %d buffers, with the error %v", size, serial, collected, len(buffers), err)
			}
		})
	}
}

func TestJobsRunAtOnceAndAreCollectedOnlyWhenNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		collected, start := 0, time.Now()
		p := background.NewPipeline(t.Context(), 4, background.Stages[int]{
			Parallel: func(*int) error { time.Sleep(time.Second); return nil },
			Collect:  func(*int) error { collected++; return nil },
		})
		defer p.Close()
		for round := range 2 {
			for i := range 8 {
				if err := p.Submit(); err != nil || collected != 8*round+max(0, i-2) {
					t.Fatalf("round %d, job %d: collected %d, with the error %v", round, i, collected, err)
				}
			}
			if err := p.Flush(); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(start); collected != 16 || took != 4*time.Second {
			t.Errorf("collected %d jobs in %v, want 16 in 4s", collected, took)
		}
	})
}

func TestTheEarliestFailureReachesTheCaller(t *testing.T) {
	for _, failing := range []string{"Serial", "Parallel", "Collect"} {
		for _, panics := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) { failFromTheFifthJob(t, failing, panics) })
		}
	}
}

func failFromTheFifthJob(t *testing.T, failing string, panics bool) {
	var last [3]int
	stage := func(i int, name string) func(*int) error {
		return func(job *int) error {
			if laterIsQuicker(*job); name != "Parallel" {
				last[i] = *job
			}
			if name != failing || *job < 5 {
				return nil
			}
			if panics && *job == 5 {
				panic("job 5")
			}
			return fmt.Errorf("job %d", *job)
		}
	}
	p := background.NewPipeline(t.Context(), 4, background.Stages[int]{Serial: stage(0, "Serial"), Parallel: stage(1, "Parallel"), Collect: stage(2, "Collect")})
	var err error
	cause := recovered(func() { err = submit(p, 20) })
	if got := fmt.Sprint(cause, err); panics && cause != "job 5" || !panics && got != "<nil> job 5" {
		t.Errorf("%s: the panic and the error are %s", failing, got)
	}
	if failing == "Serial" && last[0] != 5 || failing != "Collect" && last[2] != 4 || last[2] > 5 {
		t.Errorf("%s: the stages went on to the jobs %v", failing, last)
	}
	if p.Submit() == nil || p.Flush() == nil {
		t.Errorf("%s: the pipeline goes on", failing)
	}
}

func recovered(work func()) (cause any) {
	defer func() { cause = recover() }()
	work()
	return nil
}

func TestNoWorkBeginsOnceTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		ran := 0
		err := submit(background.NewPipeline(ctx, 8, background.Stages[int]{Serial: func(*int) error { time.Sleep(time.Second); ran++; return nil }}), 20)
		if !errors.Is(err, context.DeadlineExceeded) || ran != 3 {
			t.Errorf("ran %d jobs, with the error %v", ran, err)
		}
	})
}

func TestCloseWaitsForEveryJobAndRepeatsAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := false
		p := background.NewPipeline(t.Context(), 4, background.Stages[int]{Parallel: func(job *int) error {
			if *job != 1 {
				panic("unseen")
			}
			time.Sleep(time.Second)
			ended = true
			return nil
		}})
		for number := range 3 {
			if *p.Job() = number; p.Submit() != nil {
				t.Fatal("a job was collected before it was needed")
			}
		}
		synctest.Wait()
		if cause := recovered(p.Close); cause != "unseen" || !ended {
			t.Errorf("recovered %v, and the slow job has ended: %t", cause, ended)
		}
	})
}

func TestAheadEndsWithTheLastJobOrWithTheLoop(t *testing.T) {
	for _, wanted := range []int{3, 100} {
		synctest.Test(t, func(t *testing.T) {
			filled, seen := 0, 0
			next := func(job *int) bool { filled++; *job = filled; return filled < 10 }
			for job := range background.Ahead(4, next, func(job *int) { laterIsQuicker(*job) }) {
				if seen++; *job != seen {
					t.Errorf("job %d came in place %d", *job, seen)
				}
				if seen == wanted {
					break
				}
			}
			if seen != min(wanted, 10) || filled > min(wanted+3, 10) {
				t.Errorf("wanted %d: filled %d jobs and saw %d", wanted, filled, seen)
			}
		})
	}
}

func TestAheadRepeatsAPanicInItsPlace(t *testing.T) {
	for _, failing := range []string{"next", "finish", "loop"} {
		synctest.Test(t, func(t *testing.T) {
			filled, seen := 0, 0
			fail := func(in string, job int) {
				if in == failing && job == 5 {
					panic(in)
				}
			}
			cause := recovered(func() {
				next := func(job *int) bool { filled++; *job = filled; fail("next", *job); return true }
				for job := range background.Ahead(4, next, func(job *int) { fail("finish", *job) }) {
					fail("loop", *job)
					seen = *job
				}
			})
			if cause != failing || seen != 4 {
				t.Errorf("recovered %v after job %d, want %s after job 4", cause, seen, failing)
			}
		})
	}
}
