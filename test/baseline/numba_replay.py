#!/usr/bin/env python3
"""Replay of a loop in Numba, as a peer for speed and a second opinion. A first run on each number of columns compiles it.

    numba_replay.py [--warm] MANIFEST.yaml

The manifest is the CLI's. It needs a PlantModel with states and actions, the Plans, and one PlanEvaluation with cost.q, whose
logs.path is one CSV or Parquet file.

It finds the dead times and the memory on the log's head, and fits the plant on means over spans of the past. It replays the plan
and any baselineRef on that plant's disturbances. The interval is a jackknife of 16 stretches, with reweighted bounds, whose refits
are replayed on a sample of the rows. To use every core, each stretch of a long log is replayed apart, after a run-in.

It leaves out every check, the certificate (the support and the spectral radius), the picture, the log's digest and the tests of
its values. The log is one clean run without inputs, a plan is a policy or a PID without dither, an actuator has only a min and
a max, and the cost has only q, r and a target.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, prange

from numba_peer import Case, column, half_width, main

EDGES = (0, 1, 2, 3, 4, 6, 9, 13, 19, 27, 38, 54, 76, 108)
HEAD, MOST_TERMS, GROUPS, BLOCK, RUN_IN, SAMPLED = 32768, 42, 16, 512, 1000, 2560
# Sums may be reordered, and a loop that runs away still gives no number.
FAST = {"cache": True, "fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}


class Law(NamedTuple):
    """u = clamp(acting (1, x, h)) and h' = remembering (1, x, h). An entry of h stands still while it winds up its action in windups."""

    acting: np.ndarray
    remembering: np.ndarray
    windups: np.ndarray
    limits: np.ndarray


@njit(**FAST)
def fill(out, log, terms, first, stop):
    """Writes 1 and each term at some rows. A term is a column's mean from one lag up to another, and lag -1 is the next row."""
    out[0, : stop - first] = 1.0
    for i in range(len(terms)):
        values, near, far = log[terms[i, 0]], terms[i, 1], terms[i, 2]
        line, newest = out[1 + i], values[first - near : stop - near]
        if far - near == 1:
            for row in range(len(newest)):
                line[row] = newest[row]
            continue
        oldest, total = values[first - far + 1 :], values[first - far + 1 : first - near].sum()
        for row in range(len(newest)):
            line[row] = (total + newest[row]) / (far - near)
            total += newest[row] - oldest[row]


@njit(parallel=True, **FAST)
def grams(log, terms, bounds):
    """The terms' sums of products between each two bounds."""
    size = 1 + len(terms)
    out = np.zeros((len(bounds) - 1, size, size))
    for group in prange(len(bounds) - 1):
        block = np.empty((size, BLOCK))
        for first in range(bounds[group], bounds[group + 1], BLOCK):
            rows = min(BLOCK, bounds[group + 1] - first)
            fill(block, log, terms, first, first + rows)
            for i in range(size):
                for j in range(i + 1):
                    a, b, total = block[i], block[j], 0.0
                    for row in range(rows):
                        total += a[row] * b[row]
                    out[group, j, i] = out[group, i, j] = out[group, i, j] + total
    return out


@njit(**FAST)
def spend(path, count, form, target):
    """The cost of a block's first steps."""
    total = 0.0
    for i in range(len(form)):
        for j in range(i + 1):
            if form[i, j] != 0:
                a, b, products = path[i], path[j], 0.0
                for row in range(count):
                    products += (a[row] - target[i]) * (b[row] - target[j])
                total += (1 if i == j else 2) * form[i, j] * products
    return total


@njit(parallel=True, **FAST)
def logged_costs(log, bounds, form, target):
    out = np.zeros(len(bounds) - 1)
    for group in prange(len(out)):
        for first in range(bounds[group], bounds[group + 1], BLOCK):
            out[group] += spend([values[first:] for values in log], min(BLOCK, bounds[group + 1] - first), form, target)
    return out


@njit(**FAST)
def walk(out, states, actions, terms, weights, law, bounds, first, stop, form, target):
    """Adds to each group the cost of its rows from first to stop. The tuples' lengths are constants, so loops over them unroll."""
    n, m, entries = len(states), len(actions), len(law[1])
    acting, remembering, windups, limits = law
    running, departure, path = np.zeros((256, n + m)), np.zeros(n), np.empty((n + m, BLOCK))
    h, after, excess, logged = np.zeros(entries), np.zeros(entries), np.zeros(m), np.empty((n + m, BLOCK))
    now, begin = 0, max(0, first - RUN_IN)
    # The log's first rows have none before them, and serve as their own run-in.
    end, counted = min(stop, begin + RUN_IN), False
    while begin < stop or not counted:
        group = np.searchsorted(bounds, begin, side="right") - 1
        count = min(BLOCK, (min(stop, bounds[group + 1]) if counted else end) - begin)
        for i in range(n):
            logged[i, :count] = states[i][begin : begin + count]
        for k in range(m):
            logged[n + k, :count] = actions[k][begin : begin + count]
        for row in range(count):
            before, now = now & 255, (now + 1) & 255
            for i in range(n):
                path[i, row] = logged[i, row] + departure[i]
                running[now, i] = running[before, i] + departure[i]
            for k in range(m):
                command = acting[k, 0]
                for i in range(n):
                    command += acting[k, 1 + i] * path[i, row]
                for e in range(entries):
                    command += acting[k, 1 + n + e] * h[e]
                u = min(max(command, limits[k, 0]), limits[k, 1])
                path[n + k, row], excess[k] = u, command - u
                running[now, n + k] = running[before, n + k] + (u - logged[n + k, row])
            for e in range(entries):
                value = remembering[e, 0] + remembering[e, 1 + n + e] * h[e]
                for i in range(n):
                    value += remembering[e, 1 + i] * path[i, row]
                k = windups[e]
                after[e] = h[e] if k >= 0 and acting[k, 1 + n + e] * (value - h[e]) * excess[k] > 0 else value
            for e in range(entries):
                h[e] = after[e]
            for i in range(n):
                departure[i] = 0.0
            for t in range(len(terms)):
                c = np.uint64(terms[t, 0])
                term = running[(now - terms[t, 1]) & 255, c] - running[(now - terms[t, 2]) & 255, c]
                for i in range(n):
                    departure[i] += weights[t, i] * term
        begin += count
        if counted:
            out[group] += spend(path, count, form, target)
        elif begin == end:
            begin, counted = first, True


@njit(parallel=True, **FAST)
def replay(states, actions, terms, plants, law, bounds, pieces, form, target):
    """Each plant's cost in each group, over some pieces of the log."""
    out = np.zeros((len(plants) * len(pieces), len(bounds) - 1))
    for job in prange(len(out)):
        piece = pieces[job % len(pieces)]
        walk(out[job], states, actions, terms, plants[job // len(pieces)], law, bounds, piece[0], piece[1], form, target)
    return out.reshape(len(plants), len(pieces), -1).sum(1)


def spans(at: int, start: int, sharers: int) -> list[tuple[int, int, int]]:
    return [(at, start + near, start + far) for near, far in zip(EDGES, EDGES[1:])][: max(1, MOST_TERMS // sharers)]


def regress(gram: np.ndarray, causes, outputs) -> np.ndarray:
    return np.linalg.solve(gram[np.ix_(causes, causes)], gram[np.ix_(causes, outputs)])


def choose(log: tuple, n: int) -> np.ndarray:
    """The plant's terms, and then the next states: the spans from each action's dead time on, as many as Schwarz's criterion keeps."""
    m, stop, following = len(log) - n, min(HEAD, len(log[0])) - 1, [(i, -1, 0) for i in range(n)]
    past = [term for i in range(n) for term in spans(i, 0, n)]

    def summed(dead_times: list[int]) -> tuple[np.ndarray, np.ndarray]:
        terms = np.array(past + [term for k in range(m) for term in spans(n + k, dead_times[k], m)] + following)
        return terms, grams(log, terms, np.linspace(terms[:, 2].max() - 1, stop, 5).astype(np.int64)).sum(0)

    terms, gram = summed([0] * m)
    first, size = terms[:, 2].max() - 1, len(gram)
    values = np.empty((size, stop - first))
    fill(values, log, terms, first, stop)

    def misses(causes: list[int], outputs: list[int]) -> np.ndarray:
        weights = np.eye(size)[outputs]
        weights[:, causes] = -regress(gram, causes, outputs).T
        left = weights @ values
        return left / np.linalg.norm(left, axis=1, keepdims=True)

    nexts, acts = list(range(size - n, size)), [1 + t for t, (at, near, _) in enumerate(terms) if at >= n and near == 0]
    moved, moves = misses(list(range(1 + len(past))), nexts), misses([t for t in range(size - n) if t not in acts], acts)
    rows = stop - first
    scores = np.array([abs(moved[:, lag:] @ moves[:, : rows - lag].T).max(0) for lag in range(EDGES[-1])]).T * rows**0.5
    dead_times = [int(np.argmax(s >= max(4.5, s.max() / 3))) for s in scores]
    if any(dead_times):
        terms, gram = summed(dead_times)
    lags = terms[:-n, 1] - np.array([0] * n + dead_times)[terms[:-n, 0]]

    def criterion(edge: int) -> float:
        causes = [0, *(1 + np.flatnonzero(lags < edge))]
        left = gram[np.ix_(nexts, nexts)] - gram[np.ix_(nexts, causes)] @ regress(gram, causes, nexts)
        return rows * np.linalg.slogdet(left)[1] + n * len(causes) * np.log(rows)

    return terms[np.r_[lags < min((e for e in EDGES[1:] if e <= lags.max() + 1), key=criterion), [True] * n]]


def law_of(plan: dict, plant: dict) -> Law:
    states, actions = plant["states"], plant["actions"]
    n, m, loops = len(states), len(actions), plan.get("pid", [])
    entries = sum(bool(loop.get(gain)) for loop in loops for gain in ("ki", "kd"))
    law = Law(np.zeros((m, 1 + n + entries)), np.zeros((entries, 1 + n + entries)), np.full(entries, -1), np.tile([-np.inf, np.inf], (m, 1)))
    for limit in plant.get("actionLimits", []):
        law.limits[actions.index(limit["action"])] = limit.get("min", -np.inf), limit.get("max", np.inf)
    if "policy" in plan:
        law.acting[:, 0], law.acting[:, 1:] = plan["policy"].get("offset", 0), plan["policy"]["gain"]
    entry = 0
    for loop in loops:
        k, error = actions.index(loop["action"]), np.zeros(1 + n + entries)
        error[0], error[1 + states.index(loop["state"])] = loop.get("setpoint", 0), -1
        law.acting[k] += sum(loop.get(gain, 0) for gain in ("kp", "ki", "kd")) * error
        law.acting[k, 0] += loop.get("bias", 0)
        for gain, kept in (loop.get("ki", 0), 1), (-loop.get("kd", 0), 0):
            if gain:
                law.remembering[entry], law.remembering[entry, 1 + n + entry], law.acting[k, 1 + n + entry] = error, kept, gain
                law.windups[entry], entry = k if kept and loop.get("antiWindup") else -1, entry + 1
    return law


def evaluate(case: Case) -> dict[str, float]:
    names, n, cost = case.plant["states"] + case.plant["actions"], len(case.plant["states"]), case.spec["cost"]
    table = case.read(names)
    log, rows = tuple(column(table, name) for name in names), len(table)
    form, target = np.zeros((len(log), len(log))), np.zeros(len(log))
    form[:n, :n], form[n:, n:], target[:n] = np.multiply(0.5, cost["q"]), np.multiply(0.5, cost.get("r", 0)), cost.get("target", 0)

    terms, bounds = choose(log, n), np.linspace(0, rows, GROUPS + 1).astype(np.int64)
    by_group, causes = grams(log, terms, bounds.clip(terms[:, 2].max() - 1, rows - 1)), terms[:-n]
    whole = sample = np.array([[0, rows]])
    if rows > GROUPS * SAMPLED:
        whole, sample = np.c_[bounds[:-1], bounds[1:]], np.c_[bounds[:-1], bounds[:-1] + SAMPLED]
    counts = np.diff(bounds)
    sampled_counts = counts if sample is whole else np.full(GROUPS, SAMPLED)

    def costs(law: Law, weights: np.ndarray, pieces: np.ndarray) -> np.ndarray:
        gram = np.tensordot(weights, by_group, 1)
        plants = np.linalg.solve(gram[:, :-n, :-n], gram[:, :-n, -n:])[:, 1:] / (causes[:, 2] - causes[:, 1])[:, None]
        return replay(log[:n], log[n:], causes, np.ascontiguousarray(plants), tuple(law), bounds, pieces, form, target)

    def side(plan: dict | None):
        """What values a plan, or the log itself, for each row of weights on the groups. Without weights it is the estimate."""
        if plan is None:
            logged = logged_costs(log, bounds, form, target)
            return lambda weights=ones: weights @ logged / (weights @ counts)
        law = law_of(plan, case.plant)
        fitted = costs(law, ones, whole)[0]
        sampled = fitted if sample is whole else costs(law, ones, sample)[0]

        def value(weights=ones):
            change = 0 if weights is ones else (weights * (costs(law, weights, sample) - sampled)).sum(1) / (weights @ sampled_counts)
            return weights @ fitted / (weights @ counts) + change

        return value

    ones, without = np.ones((1, GROUPS)), 1 - np.eye(GROUPS)
    plan, baseline = side(case.plan("planRef")), side(case.plan("baselineRef"))
    plans = plan(without)

    def interval(statistic, replicates: np.ndarray) -> dict[str, float]:
        value, half, influences = statistic(ones)[0], half_width(replicates), replicates - replicates.mean()
        tilt = half / ((GROUPS - 1) / GROUPS) ** 0.5 * influences / (influences @ influences)
        tilted = statistic(np.maximum(0.05, [1 - tilt, 1 + tilt]))
        return {"value": value, "lower": min(value - half, *tilted), "upper": max(value + half, *tilted)}

    return {"estimate": interval(plan, plans), "difference": interval(lambda w: plan(w) - baseline(w), plans - baseline(without))}


if __name__ == "__main__":
    main(evaluate)
