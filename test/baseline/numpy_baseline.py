#!/usr/bin/env python3
"""PDIS, MIS, DR and FQE on whole arrays, as a NumPy user would write them.

It is the speed baseline and a second opinion on point estimates. It needs numpy, scipy,
pyyaml and polars (all on conda-forge).

    numpy_baseline.py MANIFEST.yaml

MANIFEST holds one PlanEvaluation with method MIS, DR, FQE or PDIS, its PlantModel with stated
dynamics, its Plans (loggerRef included) and a `logs.path` of one clean CSV or Parquet file.
The cost's target is zero, and a deterministic plan needs `smoothing` for the weighted methods.
"""

import json
import pathlib
import sys
from typing import NamedTuple

import numpy as np
import polars as pl
import yaml
from scipy.linalg import block_diag, solve_discrete_lyapunov, solve_triangular
from scipy.special import stdtrit

Array = np.ndarray


class Plant(NamedTuple):
    a: Array
    b: Array
    offset: Array
    noise: Array


class Policy(NamedTuple):
    gain: Array
    offset: Array
    covariance: Array

    def smoothed(self, tau: float) -> "Policy":
        return self._replace(covariance=self.covariance + tau**2 * np.eye(len(self.offset)))


class Normal(NamedTuple):
    mean: Array
    cov: Array

    def log_density(self, z: Array) -> Array:
        """Up to the constant that every law of this dimension shares."""
        root = np.linalg.cholesky(self.cov)
        white = solve_triangular(root, (z - self.mean).T, lower=True, check_finite=False)
        return -0.5 * np.einsum("ij,ij->j", white, white) - np.log(np.diag(root)).sum()

    def expect(self, form: Array) -> float:
        return float(np.trace(form @ self.cov) + self.mean @ form @ self.mean)


def act(state: Normal, policy: Policy) -> Normal:
    """The law of (x, u)."""
    lift = np.vstack([np.eye(len(state.mean)), policy.gain])
    return Normal(
        lift @ state.mean + np.r_[np.zeros_like(state.mean), policy.offset],
        lift @ state.cov @ lift.T + block_diag(np.zeros_like(state.cov), policy.covariance),
    )


def advance(pair: Normal, plant: Plant) -> Normal:
    """The law of the next state."""
    ab = np.hstack([plant.a, plant.b])
    return Normal(ab @ pair.mean + plant.offset, ab @ pair.cov @ ab.T + plant.noise)


def stationary(plant: Plant, policy: Policy) -> Normal:
    """The stationary law of the state."""
    loop = plant.a + plant.b @ policy.gain
    return Normal(
        np.linalg.solve(np.eye(len(loop)) - loop, plant.b @ policy.offset + plant.offset),
        solve_discrete_lyapunov(loop, plant.b @ policy.covariance @ plant.b.T + plant.noise),
    )


def average_cost(plant: Plant, policy: Policy, form: Array) -> float:
    return act(stationary(plant, policy), policy).expect(form)


def horizon_cost(plant: Plant, steps: list[Policy], state: Normal, form: Array) -> float:
    total = 0.0
    for policy in steps:
        pair = act(state, policy)
        total += pair.expect(form)
        state = advance(pair, plant)
    return total


def log_weight_moments(
    plant: Plant, logger: Policy, steps: list[Policy], state: Normal, order: float = 2.0
) -> Array:
    """log E[W_h^order] for h = 1, 2, ..., by tilting the law of (x, dither) once a step."""
    n, m = plant.b.shape
    lift = np.block([[np.eye(n), np.zeros((n, m))], [logger.gain, np.eye(m)]])

    def exponent(policy: Policy) -> tuple[Array, Array, float]:
        error = np.hstack([logger.gain - policy.gain, np.eye(m)])
        shift, precision = policy.offset - logger.offset, np.linalg.inv(policy.covariance)
        level = shift @ precision @ shift + np.linalg.slogdet(policy.covariance)[1]
        return error.T @ precision @ error, error.T @ precision @ shift, -0.5 * level

    moments, mass = np.full(len(steps), np.inf), 0.0
    for h, policy in enumerate(steps):
        curve, slope, level = (order * (p - q) for p, q in zip(exponent(policy), exponent(logger)))
        mean = np.r_[state.mean, np.zeros(m)]
        values, vectors = np.linalg.eigh(block_diag(state.cov, logger.covariance))
        root = vectors * np.sqrt(values.clip(0))
        inner = np.eye(n + m) + root.T @ curve @ root
        if np.linalg.eigvalsh(inner)[0] <= 0:
            break
        tilted, pull = root @ np.linalg.solve(inner, root.T), slope - curve @ mean
        mass += level + slope @ mean - 0.5 * mean @ curve @ mean
        mass += 0.5 * (pull @ tilted @ pull - np.linalg.slogdet(inner)[1])
        moments[h] = mass
        centre = lift @ (mean + tilted @ pull) + np.r_[np.zeros(n), logger.offset]
        state = advance(Normal(centre, lift @ tilted @ lift.T), plant)
    return moments


def quadratic(z: Array, form: Array) -> Array:
    return np.einsum("...i,...i->...", z @ form, z)


def features(z: Array) -> Array:
    i, j = np.triu_indices(z.shape[1])
    return np.hstack([np.ones((len(z), 1)), z, z[:, i] * z[:, j]])


def fqe(x: Array, u: Array, plan: Policy, form: Array) -> tuple[float, float]:
    z, after = np.hstack([x[:-1], u]), x[1:]
    now, then = features(z), features(np.hstack([after, after @ plan.gain.T + plan.offset]))
    dither = block_diag(np.zeros((x.shape[1],) * 2), plan.covariance)
    then[:, 1 + z.shape[1] :] += dither[np.triu_indices(z.shape[1])]
    step = now - then
    step[:, 0] = 1.0  # the constant's coefficient is the average cost
    cost, system = quadratic(z, form), now.T @ step
    theta = np.linalg.solve(system, now.T @ cost)
    influence = (now @ np.linalg.solve(system.T, np.eye(len(theta))[0])) * (cost - step @ theta)
    return theta[0], 1.959963984540054 * np.linalg.norm(influence)


def stationary_weights(
    x: Array, u: Array, plant: Plant, plan: Policy, form: Array, robust: bool
) -> tuple[float, float]:
    z = np.hstack([x[:-1], u])
    target = act(stationary(plant, plan), plan)
    log_w = target.log_density(z) - Normal(z.mean(0), np.cov(z.T)).log_density(z)
    w = np.exp(log_w - log_w.max())
    w /= w.mean()
    if robust:
        lift = np.vstack([np.eye(x.shape[1]), plan.gain])
        loop, drift = plant.a + plant.b @ plan.gain, plant.b @ plan.offset + plant.offset
        p = solve_discrete_lyapunov(loop.T, lift.T @ form @ lift)
        stage = lift.T @ form @ np.r_[np.zeros(x.shape[1]), plan.offset]
        slope = np.linalg.solve(np.eye(len(loop)) - loop.T, stage + loop.T @ p @ drift)
        guess = z @ np.hstack([plant.a, plant.b]).T + plant.offset
        surprise = quadratic(x[1:], p) - quadratic(guess, p) + 2 * (x[1:] - guess) @ slope
        score = target.expect(form) + surprise - np.trace(p @ plant.noise)
    else:
        score = quadratic(z, form)
    value = float(w @ score) / len(w)
    parts = np.array_split(w * (score - value), 40)
    energy = np.array([part @ part for part in parts])
    freedom = min(39.0, energy.sum() ** 2 / (energy @ energy))
    return value, stdtrit(freedom, 0.975) * np.std([p.mean() for p in parts], ddof=1) / 40**0.5


def pdis(x: Array, u: Array, logger: Policy, plan: Policy, form: Array) -> tuple[float, float]:
    def log_policy(policy: Policy) -> Array:
        error = (u - x @ policy.gain.T).reshape(-1, u.shape[2])
        return Normal(policy.offset, policy.covariance).log_density(error).reshape(u.shape[:2])

    log_w = np.cumsum(log_policy(plan) - log_policy(logger), axis=1)
    w = np.exp(log_w - log_w.max(0))
    w /= w.mean(0)
    cost = quadratic(np.concatenate([x, u], axis=2), form)
    means = (w * cost).mean(0)
    spread = (w * (cost - means)).sum(1).std(ddof=1)
    return means.sum(), 1.959963984540054 * spread / len(x) ** 0.5


def evaluate(manifest: pathlib.Path) -> dict[str, float]:
    objects = list(yaml.safe_load_all(manifest.read_text()))
    specs = {(o["kind"], o["metadata"]["name"]): o["spec"] for o in objects}
    spec = next(o["spec"] for o in objects if o["kind"] == "PlanEvaluation")
    model = specs["PlantModel", spec["plantRef"]["name"]]
    plant = Plant(*(np.array(model["dynamics"][f], float) for f in Plant._fields))
    plan, logger = (
        Policy(*(np.array(specs["Plan", spec[r]["name"]]["policy"][f], float) for f in Policy._fields))
        for r in ("planRef", "loggerRef")
    )
    form = 0.5 * block_diag(spec["cost"]["q"], spec["cost"]["r"])
    path = manifest.parent / spec["logs"]["path"]
    table = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path)
    x, u = table[model["states"]].to_numpy(), table[model["actions"]].to_numpy()
    method = spec["method"]
    smoothed = plan.smoothed(spec.get("smoothing", 0.0))
    if method in ("Auto", "FQE"):
        (value, half), correction = fqe(x, u[:-1], plan, form), 0.0
    elif method == "PDIS":
        horizon = spec["horizon"]  # an episode is horizon + 1 rows; no step reads the last
        x, u = (v.reshape(-1, horizon + 1, v.shape[1])[:, :-1] for v in (x, u))
        start = Normal(x[:, 0].mean(0), np.atleast_2d(np.cov(x[:, 0].T)))
        value, half = pdis(x, u, logger, smoothed, form)
        correction = horizon_cost(plant, [smoothed] * horizon, start, form)
        correction -= horizon_cost(plant, [plan] * horizon, start, form)
    else:
        value, half = stationary_weights(x, u[:-1], plant, smoothed, form, method == "DR")
        correction = average_cost(plant, smoothed, form) - average_cost(plant, plan, form)
    half += spec.get("modelError", 1.0) * abs(correction)
    return {"value": value - correction, "halfWidth": half, "modelCorrection": correction}


if __name__ == "__main__":
    print(json.dumps(evaluate(pathlib.Path(sys.argv[1]))))
