package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/evaluation/internal/linalg"
	"github.com/plangate/plangate/policy"
)

func (p ports) x() axis { return axis{len(p.reads), p.each} }

func (p ports) u() axis { return axis{len(p.actions), "action"} }

func (p Policy) validate(field string, ports ports) error {
	return cmp.Or(
		checkMatrix(field+".policy.gain", p.Gain, ports.u(), ports.x()),
		checkVector(field+".policy.offset", p.Offset, ports.u()),
		checkCovariance(field+".policy.covariance", p.Covariance, ports.u()),
	)
}

func (s Schedule) validate(field string, p ports) error {
	field += ".schedule"
	steps := s.traits().steps
	switch {
	case steps == 0:
		return evaluation.Fault(field, "has no steps: give offsets, gains or both")
	case steps > MaxHorizon:
		return evaluation.Fault(field, fmt.Sprintf("has %d steps, and the limit is %d", steps, MaxHorizon))
	case len(s.Gains) > 0 && len(s.Offsets) > 0 && len(s.Gains) != len(s.Offsets):
		return evaluation.Fault(field+".gains", fmt.Sprintf("has %d steps, but offsets has %d", len(s.Gains), len(s.Offsets)))
	}
	for step, gain := range s.Gains {
		if err := checkMatrix(fmt.Sprintf("%s.gains[%d]", field, step), gain, p.u(), p.x()); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkMatrix(field+".offsets", s.Offsets, axis{steps, "step"}, p.u()),
		checkCovariance(field+".covariance", s.Covariance, p.u()),
	)
}

func (c Controller) validate(field string, p ports) error {
	field += ".controller"
	h := axis{c.memory(), "entry of the memory"}
	if h.length > MaxMemory {
		return evaluation.Fault(field, fmt.Sprintf("has a memory of %d entries, and the limit is %d", h.length, MaxMemory))
	}
	return cmp.Or(
		checkMatrix(field+".a", c.A, h, h),
		checkMatrix(field+".b", c.B, h, p.x()),
		checkVector(field+".memoryOffset", c.MemoryOffset, h),
		checkMatrix(field+".c", c.C, p.u(), h),
		checkMatrix(field+".d", c.D, p.u(), p.x()),
		checkVector(field+".offset", c.Offset, p.u()),
		checkCovariance(field+".covariance", c.Covariance, p.u()),
	)
}

func (p PID) validate(field string, ports ports) error {
	for i, loop := range p {
		at := fmt.Sprintf("%s.pid[%d]", field, i)
		if err := cmp.Or(
			checkName(at+".state", loop.State, ports.reads),
			checkName(at+".action", loop.Action, ports.actions),
			checkName(at+".setpointInput", cmp.Or(loop.SetpointInput, loop.State), ports.reads),
			evaluation.NotNegative(at+".dither", &loop.Dither),
		); err != nil {
			return err
		}
		if !linalg.AllFinite([]float64{loop.Setpoint, loop.Kp, loop.Ki, loop.Kd, loop.Bias}) {
			return evaluation.Fault(at, "has a number that is not finite")
		}
	}
	for _, action := range ports.actions {
		if !slices.ContainsFunc(p, func(loop PIDLoop) bool { return loop.Action == action }) {
			return evaluation.Fault(field+".pid", fmt.Sprintf("has no loop for the action %q: to hold it still, give it one with only a bias", action))
		}
	}
	if memory := policy.PID(p).Law(ports.reads, ports.actions).Stages[0].Memory(); memory > MaxMemory {
		return evaluation.Fault(field+".pid", fmt.Sprintf("has %d integral and derivative terms, and the limit is %d", memory, MaxMemory))
	}
	return nil
}

func (n Named) validate(field string, p ports) error {
	if n.Plan == nil {
		return evaluation.Fault(field, "is missing")
	}
	if err := cmp.Or(checkNames(field+".states", n.States, p.reads), checkNames(field+".actions", n.Actions, p.actions)); err != nil {
		return err
	}
	if len(n.Actions) > 0 && len(n.Actions) < len(p.actions) {
		return evaluation.Fault(field+".actions", "must name every action of the plant: "+strings.Join(p.actions, ", "))
	}
	return n.Plan.validate(field, n.ports(p))
}

func checkName(field, name string, among []string) error {
	if !slices.Contains(among, name) {
		return evaluation.Fault(field, fmt.Sprintf("is %q, which is none of [%s]", name, strings.Join(among, ", ")))
	}
	return nil
}

func checkNames(field string, names, among []string) error {
	for i, name := range names {
		at := fmt.Sprintf("%s[%d]", field, i)
		if slices.Contains(names[:i], name) {
			return evaluation.Fault(at, fmt.Sprintf("names %q again", name))
		}
		if err := checkName(at, name, among); err != nil {
			return err
		}
	}
	return nil
}
