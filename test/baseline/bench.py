#!/usr/bin/env python3
"""Times plangate and its peers as whole processes, and prints the table of docs/speed.md."""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
import time

import numpy as np
import polars as pl
import yaml
from scipy.signal import lfilter

HERE = pathlib.Path(__file__).parent
HORIZON = 3
# The NumPy baseline holds the whole log and its features.
MOST_BASELINE_ROWS = 2_000_000


def measure(command: list[str], repeats: int) -> tuple[float, float]:
    """The least wall time in seconds, and the greatest peak memory in MiB."""
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        # A child of this process would start with its peak memory, so GNU time stands between.
        done = subprocess.run(["time", "--quiet", "--format=%M", *command], env=environment, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 2):  # 2 is a verdict too.
            sys.exit(f"{command} gave no answer:\n{done.stdout}{done.stderr}")
        peaks.append(int(done.stderr.split()[-1]) / 1024)
    return min(times), max(peaks)


def resource(kind: str, name: str, spec: dict) -> dict:
    return {"apiVersion": "plangate.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}


class Loop:
    """Independent states, of which the first few each have an action."""

    def __init__(self, columns: int):
        self.actions = 1 + columns // 10
        self.states = columns - self.actions
        self.b = np.eye(self.states, self.actions)

    def log(self, rows: int) -> pl.DataFrame:
        random = np.random.default_rng(1)
        dither = 0.5 * random.standard_normal((rows, self.actions))
        columns = {}
        for i in range(self.states):
            pushed = i < self.actions
            push = 0.3 * random.standard_normal(rows) + (dither[:, i] if pushed else 0)
            columns[f"x{i}"] = lfilter([0, 1], [1, -0.5 if pushed else -0.6], push)
        columns |= {f"u{i}": dither[:, i] - 0.1 * columns[f"x{i}"] for i in range(self.actions)}
        return pl.DataFrame(columns).select(pl.all().round(6))

    def resources(self, path: str, method: str) -> list[dict]:
        def policy(gain: float, variance: float) -> dict:
            return {"policy": {"gain": (gain * self.b.T).tolist(), "offset": [0] * self.actions, "covariance": (variance * np.eye(self.actions)).tolist()}}

        unit = np.eye(self.states)
        dynamics = {"a": (0.6 * unit).tolist(), "b": self.b.tolist(), "offset": [0] * self.states, "noise": (0.09 * unit).tolist()}
        spec = {
            "plantRef": {"name": "plant"}, "planRef": {"name": "plan"}, "loggerRef": {"name": "logger"}, "method": method,
            "cost": {"q": unit.tolist(), "r": (0.1 * np.eye(self.actions)).tolist()}, "logs": {"path": path}, "smoothing": 0.4,
        }
        if method == "PDIS":
            spec["horizon"] = HORIZON
        names = {"states": [f"x{i}" for i in range(self.states)], "actions": [f"u{i}" for i in range(self.actions)]}
        return [
            resource("PlantModel", "plant", names | {"dynamics": dynamics}),
            resource("Plan", "logger", policy(-0.1, 0.25)),
            resource("Plan", "plan", policy(-0.3, 0)),
            resource("PlanEvaluation", "e", spec),
        ]


def decisions(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    rare = random.random(rows) < 0.2
    reward = (random.random(rows) < np.where(rare, 0.5, 0.4)).astype(np.int64)
    return pl.DataFrame({"reward": reward, "propensity": np.where(rare, 0.2, 0.8), "target_prob": np.where(rare, 0.7, 0.3)})


def save(table: pl.DataFrame, path: pathlib.Path) -> None:
    {".csv": table.write_csv, ".parquet": table.write_parquet, ".jsonl": table.write_ndjson}[path.suffix](path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plangate")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 2_000_000, 20_000_000])
    parser.add_argument("--columns", type=int, nargs="*", default=[3, 10])
    parser.add_argument("--formats", nargs="+", default=["parquet", "csv", "jsonl"])
    parser.add_argument("--methods", nargs="+", default=["Auto", "Model", "FQE", "MIS", "DR", "PDIS"])
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        manifest = pathlib.Path(folder, "case.yaml")

        def run(resources: list[dict], program: list[str]) -> tuple[float, float]:
            manifest.write_text(yaml.safe_dump_all(resources))
            return measure([*program, str(manifest)], options.repeats)

        def report(what: str, rows: int, suffix: str, ours: tuple[float, float], peer: tuple[float, float] | None) -> None:
            theirs = f"{peer[0]:.2f} s | {peer[1]:.0f} MiB | {peer[0] / ours[0]:.1f}" if peer else "– | – | –"
            print(f"| {what} | {rows:,} | {suffix} | {ours[0]:.2f} s | {ours[1]:.0f} MiB | {theirs} |", flush=True)

        plangate, baseline = [options.plangate, "evaluate", "-f"], [sys.executable, str(HERE / "numpy_baseline.py")]
        print("| Evaluation | Rows | Format | plangate | Memory | Peer | Its memory | Times as fast |\n|---|--:|---|--:|--:|--:|--:|--:|")
        for rows in options.rows:
            for suffix in options.formats:
                path = pathlib.Path(folder, "log." + suffix)
                for loop in map(Loop, options.columns):
                    table, peers = loop.log(rows), {}
                    for method in options.methods:
                        # Auto and Model have no baseline of their own, and are set against FQE's.
                        rival = method if method in ("MIS", "DR", "PDIS") else "FQE"
                        save(table.with_columns(episode=pl.int_range(rows) // (HORIZON + 1)) if method == "PDIS" else table, path)
                        if rival not in peers and rows <= MOST_BASELINE_ROWS and suffix != "jsonl":
                            peers[rival] = run(loop.resources(path.name, rival), baseline)
                        what = f"{method}, {loop.states + loop.actions} columns"
                        report(what, rows, suffix, run(loop.resources(path.name, method), plangate), peers.get(rival))
                save(decisions(rows), path)
                scored = [
                    resource("Plan", "plan", {"decision": {"probabilityColumn": "target_prob"}}),
                    resource("PlanEvaluation", "e", {"planRef": {"name": "plan"}, "logs": {"path": path.name}, "reward": {"column": "reward"}}),
                ]
                peer = measure([sys.executable, str(HERE / "polars_decisions.py"), str(path)], options.repeats)
                report("Decisions", rows, suffix, run(scored, plangate), peer)


if __name__ == "__main__":
    main()
