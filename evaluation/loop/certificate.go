package loop

import (
	"cmp"
	"math"

	"github.com/plangate/plangate/evaluation"
)

// Certify says whether so many samples of the logger on the stated plant could
// evaluate the plan. It reads no log and no cost. Samples counts transitions or, for
// PDIS, episodes. A plan without a density gets the smoothing that leaves the most
// effective samples.
//
// A refusal is part of the certificate. An error is an [*evaluation.InputError].
func Certify(p Problem, samples int) (Certificate, error) {
	t, err := statedTask(p)
	if err = cmp.Or(err, p.requireLogger()); err != nil {
		return Certificate{}, err
	}
	if samples < 1 {
		return Certificate{}, fault("samples", "must be at least 1")
	}
	start, ok := t.statedStart(*t.logger)
	if ok {
		first := t.statedModel(start, *t.logger).world
		first.horizon = 1
		first.follow(*t.logger, func(_ int, law gaussian) { t = newTask(p, t.layout, frame{law.mean[1:t.size()], t.frame.scale}) })
		start, _ = t.statedStart(*t.logger)
	} else if t.horizon > 0 {
		return Certificate{}, fault("initial", "is needed, because the logger's loop has no stationary law to start from")
	}
	m := t.statedModel(start, *t.logger)
	return t.firstCertified(func(method Method, plan actor) (c Certificate) {
		switch refusal := m.refuse(plan); {
		case refusal != nil:
			return m.refused(method, samples, plan, refusal)
		case method.weighted():
			c = m.weighing(method, samples).mostEffective(plan)
		default:
			c = m.featureCertificate(method, samples, plan, nil)
		}
		c.Refusal = cmp.Or(m.refuseBeyondLimits(plan), c.Refusal)
		return c
	}), nil
}

// statedTask is the task of a problem that has no logs, in the columns' own units.
func statedTask(p Problem) (*task, error) {
	switch err := p.Validate(); {
	case err != nil:
		return nil, err
	case p.Plant == nil:
		return nil, fault("plant", "must be stated where there are no logs")
	case len(p.Inputs) > 0:
		return nil, fault("inputs", "move as only logs can show, so such a plant needs logs: evaluate it on a first stretch of them")
	}
	return newTask(p, p.layout(), plainFrame(p.layout().width())), nil
}

func (p Problem) requireLogger() error {
	if p.Logger == nil {
		return fault("logger", "must be stated where there are no logs")
	}
	return nil
}

// statedStart is the stated initial law or else the actor's stationary one, if it has one.
func (t *task) statedStart(a actor) (gaussian, bool) {
	if t.problem.Initial != nil {
		return t.start(*t.problem.Initial), true
	}
	law, ok := closeLoop(t.layout, *t.plant, a.lasting()).stationary()
	if !ok {
		return law, false
	}
	return law.pick(span(0, t.size())), true
}

// candidates lists the methods to try, in order.
func (t *task) candidates() []Method {
	switch method := t.problem.method(); {
	case method != Auto:
		return []Method{method}
	case t.size()-1 > mostAutoFeatures || t.inputs > 0 || t.problem.remembers():
		return []Method{Model}
	default:
		return []Method{FQE, Model}
	}
}

// firstCertified is the plan's certificate under the first candidate that certifies it
// and the baseline, or else the last refusal.
func (t *task) firstCertified(certify func(Method, actor) Certificate) (c Certificate) {
	for _, method := range t.candidates() {
		if c = certify(method, t.plan); c.Certified() && t.baseline != nil {
			if other := certify(method, *t.baseline); !other.Certified() {
				c = other
				c.Refusal = other.Refusal.OfBaseline()
			}
		}
		if c.Certified() {
			break
		}
	}
	return c
}

// A model is what a certificate reads: a linear plant, its starts and the logger.
type model struct {
	task   *task
	world  world
	plant  rule
	logger actor
	// where names the plant in a refusal.
	where string
}

func (t *task) statedModel(start gaussian, logger actor) model {
	w := world{layout: t.layout, plant: linearPlant{rules: []rule{*t.plant}}, horizon: t.horizon, starts: []cohort{{law: start, share: 1}}}
	return model{task: t, world: w, plant: *t.plant, logger: logger, where: onStatedPlant}
}

// instability is the spectral radius of the actor's loop, if that does not settle.
func (m model) instability(a actor) (radius float64, unstable bool) {
	closed := closeLoop(m.world.layout, m.plant, a.lasting())
	if closed.stable() {
		return 0, false
	}
	return closed.radius(), true
}

// refuse holds the conditions that every method shares.
func (m model) refuse(plan actor) *evaluation.Refusal {
	if m.world.horizon == 0 {
		if radius, unstable := m.instability(plan); unstable {
			return planUnstable(m.where, radius)
		}
		if radius, unstable := m.instability(m.logger); unstable {
			return loggerUnstable(m.where, radius)
		}
	}
	if !m.logger.dithers(m.world.actions) {
		return noExcitation("The logger's covariance is singular: without dither in every action, its logs cannot show what another action would do.")
	}
	return nil
}

// refused is the certificate of a refusal that came before any second moment.
func (m model) refused(method Method, samples int, plan actor, refusal *evaluation.Refusal) Certificate {
	c := unreached(method, samples, refusal)
	c.OneStepMargin = m.oneStepMargin(plan)
	return c
}

func unreached(method Method, samples int, refusal *evaluation.Refusal) Certificate {
	return Certificate{Method: method, Samples: samples, LogSecondMoment: math.Inf(1), Refusal: refusal}
}

// oneStepMargin is the least eigenvalue of 2 S_b − S_π − 2 D Σ_b Dᵀ over the plan's
// steps, in the actions' own units. D is the difference of the gains.
func (m model) oneStepMargin(plan actor) *float64 {
	if plan.remembers || m.logger.remembers {
		return nil
	}
	logger, size := m.logger.lasting(), m.world.size()
	logged, ok := m.world.plant.stationary(m.world.layout, logger)
	if !ok {
		return nil
	}
	margin := math.Inf(1)
	for _, r := range plan.rules {
		apart := sandwich(plus(r.over(size), -1, logger.over(size)), logged.covariance)
		least, _ := eigenvalues(rescaled(plus(plus(scaled(2, logger.noise), -1, r.noise), -2, apart), m.task.actionFrame().scale))
		margin = min(margin, least)
	}
	return &margin
}

// counted completes a certificate from the log second moment at each horizon or,
// without one, from the only one. It refuses if too few effective samples are left.
func (t *task) counted(c Certificate, logMoments []float64) Certificate {
	effective := func(logMoment float64) float64 { return float64(c.Samples) * math.Exp(-logMoment) }
	enough := func(logMoment float64) bool { return finite(logMoment) && effective(logMoment) >= t.minEffective }
	if c.LogSecondMoment = logMoments[len(logMoments)-1]; math.IsNaN(c.LogSecondMoment) {
		c.LogSecondMoment = math.Inf(1)
	}
	c.EffectiveSamples = effective(c.LogSecondMoment)
	if t.horizon > 0 {
		longest := 0
		for longest < t.horizon && enough(logMoments[longest]) {
			longest++
		}
		c.CertifiedHorizon = &longest
		for _, logMoment := range logMoments {
			c.EffectiveByHorizon = append(c.EffectiveByHorizon, effective(logMoment))
		}
	}
	if c.Refusal == nil && !enough(c.LogSecondMoment) {
		c.Refusal = tooFew(c, t.minEffective)
	}
	return c
}
