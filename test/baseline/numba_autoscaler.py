#!/usr/bin/env python3
"""Replay of an autoscaler in Numba, as a peer for speed and a second opinion. A first run compiles it.

    numba_autoscaler.py [--warm] MANIFEST.yaml

The manifest is the CLI's. It needs a PlantModel whose service names load, replicas, ready and metrics.cpu, the Plans, and one
PlanEvaluation with loggerRef, slo.column and slo.above. Its logs.path is one file of some days, whose "time" is text in RFC 3339.

It fits the idle CPU, the demand, the time to start, the autoscaler's lead and jitter, the way in which the SLO's column feels the
demand for each pod, and the chance of a breach. It replays the plan and the live spec on that service and on three
alternatives. The intervals are jackknives over the days, widened by the alternatives and by the replay's own error.

It leaves out every check, the certificate, the log's digest, the tests of its values and the search for a smaller step. It does not
look for a ceiling, a warm-up or a drift. It does not allow for churn, or for breaches that the log was too short to show.
The log has no gaps, and a spec has one CPU target and no behavior. A draws.txt beside the log replaces the jitter's normal draws.
"""

import numpy as np
import polars as pl
from numba import njit, prange

from numba_peer import Case, column, half_width, main

SYNC, WINDOW, TOLERANCE, BINS, LEADS = 15.0, 300.0, 0.1, 256, (0, 15, -15, 30, -30, 60, 120, 240)
FAST = {"cache": True, "error_model": "numpy"}


@njit(**FAST)
def propose(value, target, replicas, ready):
    """Kubernetes' proposal, in which pods that are not ready count as idle for a rise."""
    ratio, pods = np.floor(value + 1e-7) / target, ready
    if ratio > 1 and ready < replicas:
        ratio, pods = np.floor(value * ready / replicas + 1e-7) / target, replicas
        if ratio < 1:
            return replicas
    return replicas if 1 - TOLERANCE <= ratio <= 1 + TOLERANCE else int(np.ceil(ratio * pods))


@njit(**FAST)
def walk(out, demand, step, first, normals, job):
    """Writes the replicas and the ready pods of each row."""
    least, most, target, idle, startup, lead, jitter, ceiling, abrupt = job
    # A pod's time is when it is ready. The newest are the first to go, so the times ascend.
    times, replicas, ready = np.zeros(max(first, int(most)) + 1), first, first
    proposals, stamps, oldest, newest = np.full(32, first), np.zeros(32), 0, 0
    now, syncs, last = 0.0, 0, len(demand) - 1
    for row in range(len(demand)):
        while now <= row * step:
            while ready < replicas and times[ready] <= now:
                ready += 1
            place = min(max(0.0, (now + lead) / step), last)
            at = int(place)
            part = np.floor(place - at + 0.5) if abrupt else place - at
            wanted = demand[at] + part * (demand[min(at + 1, last)] - demand[at])
            value = min((1 + jitter * normals[syncs]) * max(0.0, idle + wanted / ready), ceiling)
            proposal = propose(value, target, replicas, ready)
            while newest >= oldest and proposals[newest & 31] <= proposal:
                newest -= 1
            while oldest <= newest and now - stamps[oldest & 31] >= WINDOW:
                oldest += 1
            newest += 1
            proposals[newest & 31], stamps[newest & 31] = proposal, now
            chosen = min(max(min(proposals[oldest & 31], max(2 * replicas, 4)), int(least)), int(most))
            for pod in range(replicas, chosen):
                times[pod] = now + startup
            replicas, ready, now, syncs = chosen, min(ready, chosen), now + SYNC, syncs + 1
        while ready < replicas and times[ready] <= row * step:
            ready += 1
        out[0, row], out[1, row] = replicas, ready


@njit(parallel=True, **FAST)
def replay(demands, step, first, normals, jobs):
    out = np.empty((len(jobs), 2, demands.shape[1]))
    for i in prange(len(jobs)):
        walk(out[i], demands[i % len(demands)], step, first, normals, jobs[i])
    return out


@njit(**FAST)
def still_rows(pods, settle):
    still, since = np.empty(len(pods), np.bool_), 0
    for row in range(len(pods)):
        if abs(pods[since] - pods[row]) > 0.02 * pods[since]:
            since = row
        still[row] = row - since >= settle
    return still


@njit(**FAST)
def change(a, b):
    return 2 * (b - a) / (a + b)


@njit(**FAST)
def idle_sums(load, pods, cpu, usable, lag, margin, days):
    """Each day's terms of an instrumental estimate of idle: by the load's moves over a lag or, if that is negative, by scaling within it."""
    sums, last = np.zeros((2, days)), -len(load)
    for to in range(max(0, lag) + margin, len(load) - margin):
        if not usable[to]:
            continue
        at, last = to - lag if lag > 0 else last, to
        if to - at > abs(lag) or not usable[at] or (abs(pods[at] - pods[to]) <= 0.02 * pods[at]) != (lag > 0):
            continue
        move, day = change(load[at] / pods[at], load[to] / pods[to]), to * days // len(load)
        instrument = change(load[at - margin], load[to + margin]) if lag > 0 else move
        sums[0, day] += instrument * ((cpu[at] + cpu[to]) / 2 * move - (cpu[to] - cpu[at]))
        sums[1, day] += instrument * move
    return sums


@njit(**FAST)
def demand_of(load, pods, cpu, clean, idle, span, settle):
    """It is read off the clean rows, and carried to the others by the load."""
    out, work, demand, loaded = np.empty(len(load)), 0.0, 0.0, 0.0
    for row in range(-span, len(load)):
        for at, sign in (row + span, 1), (row - span - 1, -1):
            if 0 <= at < len(load) and clean[at]:
                demand, loaded = demand + sign * (cpu[at] - idle) * pods[at], loaded + sign * load[at]
        if row >= 0 and clean[row]:
            out[row] = (cpu[row] - idle) * pods[row]
        elif row >= 0:
            work = demand / loaded if loaded > 1e-6 else work
            out[row] = max(work * load[row], (cpu[row] - idle) * pods[max(0, row - settle) : row + 1].min())
    return out


@njit(**FAST)
def startup_rows(replicas, ready, reach):
    pending = started = recent = 0.0
    for row in range(1, len(ready)):
        added = max(0.0, replicas[row] - replicas[row - 1])
        started, recent = started + added, recent + added - (max(0.0, replicas[row - reach] - replicas[row - reach - 1]) if row > reach else 0)
        pending += max(0.0, min(replicas[row] - ready[row], recent))
    return pending / started


@njit(**FAST)
def felt(demand, load, ready, idle, shape, usual_pods, span, noise):
    """The demand for each pod as the SLO's column feels it."""
    by_load, pooling, spikes, kept_pods, kept_fall, kept_rise = shape
    if by_load > 0:
        raised = np.maximum(demand, by_load * demand.sum() / load.sum() * load)
        demand = raised * (demand.sum() / raised.sum())
    out, pods, held = np.empty(len(demand)), ready[0], 0.0
    for row in range(len(demand)):
        wanted, pods = demand[row], ready[row] + kept_pods * (pods - ready[row])
        if spikes > 0 and span <= row < len(demand) - span:
            wanted += spikes * max(0.0, wanted - noise * max(demand[row - span], demand[row + span]))
        each = max(0.0, idle + wanted / pods)
        if pooling > 0:
            each *= 1 + pooling * (np.sqrt(usual_pods / pods) - 1)
        out[row] = held = each + (kept_fall if held > each else kept_rise) * (held - each) if row else each
    return out


@njit(**FAST)
def bin_of(each, limit):
    return min(BINS - 1, int(each * (BINS / limit))) if each <= limit else BINS


@njit(**FAST)
def binned(each, limit, values, days):
    """Each day's sums of some values, and its counts, in each bin of the demand for each pod. The last bin is beyond the limit."""
    sums = np.zeros((2, days, BINS + 1))
    for day in range(days):
        for row in range(-(-day * len(each) // days), -(-(day + 1) * len(each) // days)):
            at = bin_of(each[row], limit)
            sums[0, day, at] += values[row]
            sums[1, day, at] += 1
    return sums


@njit(**FAST)
def isotonic(sums, counts):
    fit, totals, weights, ends, pools = np.zeros(len(sums)), np.empty(len(sums)), np.empty(len(sums)), np.empty(len(sums), np.int64), 0
    for at in range(len(sums)):
        if counts[at] > 0:
            total, weight = sums[at], counts[at]
            while pools > 0 and totals[pools - 1] * weight >= total * weights[pools - 1]:
                pools -= 1
                total, weight = total + totals[pools], weight + weights[pools]
            totals[pools], weights[pools], ends[pools], pools = total, weight, at + 1, pools + 1
    for pool in range(pools):
        fit[ends[pool - 1] if pool else 0 : ends[pool] if pool + 1 < pools else len(fit)] = totals[pool] / weights[pool]
    return fit


@njit(**FAST)
def curves(each, limit, indicator, above, days, pause):
    """The chance of a breach in each bin, without each day and then with all. Under a knee, every row's ratio to the typical
    indicator counts in every bin. From the knee on, the chance is the breaches' own."""
    at = np.array([bin_of(value, limit) for value in each])
    sums, onsets, last = binned(each, limit, 1.0 * (indicator > above), days), np.zeros(BINS + 1), -len(each)
    breaches, rows = sums[0], sums[1]
    breached, seen = breaches.sum(0), rows.sum(0)
    ends, ordered = (np.cumsum(seen) - seen).astype(np.int64), np.empty(len(each))
    for row in range(len(each)):
        ordered[ends[at[row]]] = indicator[row]
        ends[at[row]] += 1
        if indicator[row] > above:
            onsets[at[row]], last = onsets[at[row]] + (row - last > pause), row
    medians = np.array([np.median(ordered[ends[b] - int(seen[b]) : ends[b]]) if seen[b] else 0.0 for b in range(BINS + 1)])
    typical = isotonic(seen * medians, seen)[:BINS]
    starts = np.array([np.searchsorted(typical, above * typical[min(at[row], BINS - 1)] / indicator[row], side="right") for row in range(len(each))])
    knee, lower, under = -1, BINS, np.zeros((days + 1, BINS + 1))
    while lower != knee:
        knee, under[:] = lower, 0
        for row in range(len(each)):
            under[row * days // len(each), starts[row]] += at[row] < knee
        chance, found, expected, separate, strongest = np.cumsum(under.sum(0)) / under.sum(), 0.0, 0.0, 0.0, 2.5
        for b in range(knee - 1, -1, -1):
            found, expected, separate = found + breached[b], expected + chance[b] * seen[b], separate + onsets[b]
            evidence = separate * (np.log(found / expected) - 1 + expected / found) if found > expected else 0.0
            if evidence > strongest:
                strongest, lower = evidence, b
    most, out = np.ones(BINS), np.ones((days + 1, BINS + 1))
    for b in range(BINS):
        found = count = 0.0
        for to in range(b, BINS):
            found, count = found + breached[to], count + seen[to]
            most[b] = min(most[b], (found + 3 * np.sqrt(found * pause) + 3 * pause) / max(count, 1.0))
    for day in range(days + 1):
        pooled, bend = np.cumsum(under.sum(0) - under[day]), knee
        own = isotonic(breached - breaches[day], seen - rows[day]) if day < days else isotonic(breached, seen)
        pooled /= pooled[-1]
        for b in range(BINS):
            if pooled[b] > most[b]:
                bend, pooled[b:] = min(bend, b), 0
            out[day, b] = max(pooled[b], own[b], out[day, b - 1] if b else 0.0) if b >= bend else pooled[b]
    return out


@njit(parallel=True, **FAST)
def explained(shapes, demand, load, ready, idle, usual_pods, span, noise, limit, values):
    out = np.empty(len(shapes))
    for i in prange(len(shapes)):
        sums = binned(felt(demand, load, ready, idle, shapes[i], usual_pods, span, noise), limit, values, 1)
        out[i] = (isotonic(sums[0, 0], sums[1, 0]) * sums[0, 0]).sum()
    return out


def left_out(by_day: np.ndarray) -> np.ndarray:
    """The total without each day, and then the whole."""
    return np.concatenate([by_day.sum(0) - by_day, by_day.sum(0)[None]])


def interval(replicates: np.ndarray) -> np.ndarray:
    return replicates[-1] + np.array([0, -1, 1]) * half_width(replicates[:-1])


def spec_of(plan: dict) -> list[float]:
    spec = plan["autoscaler"]
    return [spec.get("minReplicas", 1), spec["maxReplicas"], spec["metrics"][0]["resource"]["target"]["averageUtilization"]]


def evaluate(case: Case) -> dict:
    service, slo = case.plant["service"], case.spec["slo"]
    names = [service["load"], service["replicas"], service["ready"], service["metrics"]["cpu"], slo["column"]]
    table = case.read(["time", *names])
    load, replicas, ready, cpu, indicator = (column(table, name) for name in names)
    times = table["time"][:2].cast(pl.String).str.to_datetime(time_zone="UTC")
    step, rows = (times[1] - times[0]).total_seconds(), len(table)
    days, live = round(rows * step / 86400), spec_of(case.plan("loggerRef"))

    def within(seconds: float) -> int:
        return max(1, int(seconds / step + 0.5))

    def by_day(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, -(-np.arange(days) * rows // days))

    def idle_by(usable: np.ndarray, lag: int, margin: int) -> np.ndarray:
        sums = left_out(idle_sums(load, ready, cpu, usable, lag, margin, days).T)
        return interval(sums[:, 0] / sums[:, 1])

    settle, lag, minute = within(120), within(180), within(60)
    clean = still_rows(ready, settle)
    readings = np.array([idle_by(clean, lag, settle), idle_by(clean & (load <= np.median(load)), lag, settle), idle_by(clean, -within(1200), 0)])
    idle = np.median(readings[:, 0])
    held = [idle, *readings[0, 1:], *np.clip(idle, readings[1:, 1], readings[1:, 2])]
    idles = [idle, min(held), max(held), idle]
    demands = np.array([demand_of(load, ready, cpu, clean, value, within(1800), settle) for value in idles[:3]])[[0, 1, 2, 0]]
    both = clean[minute:] & clean[:-minute]
    roughness = abs(cpu[minute:] - cpu[:-minute]) @ both / (cpu[minute:] @ both)
    startup, draws = round(startup_rows(replicas, ready, within(1200)) * step), case.path.with_name("draws.txt")
    normals = np.resize(np.loadtxt(draws) if draws.exists() else np.random.default_rng(1).standard_normal(4099), int(rows * step / SYNC) + 1)

    def run(on: np.ndarray, jobs: list[list[float]]) -> np.ndarray:
        return replay(on, step, int(np.ceil(replicas[0])), normals, np.array(jobs, float))

    paths = run(demands[:1], [[*live, idle, startup, lead, 0, np.inf, 0] for lead in LEADS])
    lead, hours = LEADS[np.argmin([abs(path[0] - replicas).sum() for path in paths])], np.arange(0, rows, within(3600))
    low, high, bound = 0.0, min(0.1, 2 * roughness), 0.05 * np.add.reduceat(replicas, hours)
    for _ in range(5):
        jitter = (low + high) / 2
        missed = np.add.reduceat(run(demands[:1], [[*live, idle, startup, lead, jitter, np.inf, 0]])[0, 0] - replicas, hours)
        low, high = (jitter, high) if missed.clip(-bound, bound).sum() < 0 else (low, jitter)

    feeling, shape, cut = (np.median(ready), within(120), 1 + 2 * roughness), np.zeros(6), np.minimum(indicator, np.quantile(indicator, 0.98))
    limit, squares, kept = 1.5 * felt(demands[0], load, ready, idle, shape, *feeling).max(), (cut * cut).sum(), np.exp(-step / np.array([30, 60, 120, 240]))
    least = np.inf
    for part, values in [(0, [0, 0.8, 1, 1.25, 2]), (1, [0.1, 0.25, 0.5, 0.75, 1]), (2, [0.5, 1, 2, 4]), (3, kept), (4, kept), (5, kept)]:
        shapes = np.tile(shape, (len(values), 1))
        shapes[:, part] = values
        for tried, left in zip(shapes, squares - explained(shapes, demands[0], load, ready, idle, *feeling, limit, cut)):
            if left < 0.99 * least:
                least, shape = left, tried

    plants = [[value, startup, lead, (low + high) / 2, np.inf, 0] for value in idles[:3]] + [[idle, 1.25 * startup, lead, 0, max(100, cpu.max()), 1]]
    shapes = np.tile(shape, (4, 1))
    shapes[1, 2], shapes[2, 0] = max(shape[2], 5), 2
    paths = run(demands, [spec + plant for spec in (spec_of(case.plan("planRef")), live) for plant in plants]).reshape(2, 4, 2, rows)
    counts, pods, breaches = left_out(by_day(np.ones(rows))), [], []
    for i in range(4):
        logged, *replayed = (felt(demands[i], load, path, idles[i], shapes[i], *feeling) for path in (ready, *paths[:, i, 1]))
        chances = curves(logged, logged.max(), indicator, slo["above"], days, within(300))
        exposures = [left_out(binned(each, logged.max(), indicator, days)[1]) for each in replayed]
        pods.append(left_out(by_day(paths[0, i, 0] - paths[1, i, 0])) / counts)
        breaches.append(((exposures[0] - exposures[1]) * chances).sum(1) / counts)

    def widened(replicates: list[np.ndarray], error: float) -> dict[str, float]:
        (value, lower, upper), others = interval(replicates[0]), [r[-1] for r in replicates]
        return {"value": value, "lower": lower + min(others) - value - error, "upper": upper + max(others) - value + error}

    return {
        "estimate": widened([left_out(by_day(paths[0, 0, 0])) / counts], 0),
        "difference": widened(pods, abs(by_day(paths[1, 0, 0] - replicas)).sum() / rows),
        "slo": {"difference": widened(breaches, 2 * minute / rows)},
    }


if __name__ == "__main__":
    main(evaluate)
