package logs

import "testing"

func TestAPanicInAJobAheadReachesTheLoop(t *testing.T) {
	for _, step := range []string{"next", "finish"} {
		fail := func(in string, job int) {
			if in == step && job == 5 {
				panic(step)
			}
		}
		func() {
			defer func() {
				if cause := recover(); cause != step {
					t.Errorf("recovered %v, want %s", cause, step)
				}
			}()
			count := 0
			for job := range ahead(4, func(job *int) bool {
				count++
				*job = count
				fail("next", *job)
				return true
			}, func(job *int) { fail("finish", *job) }) {
				if *job >= 5 {
					t.Errorf("job %d was yielded after a panic in %s", *job, step)
				}
			}
		}()
	}
}
