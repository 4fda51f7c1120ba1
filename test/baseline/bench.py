#!/usr/bin/env python3
"""Times plangate and its peers as whole processes, and prints the CLI's tables of docs/speed.md."""

import argparse
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
import yaml
from scipy.signal import lfilter

HERE = pathlib.Path(__file__).parent
ROOT = HERE.parent.parent
HORIZON = 3
WEEK = 7 * 24 * 240  # In rows that are 15 s apart.


class Case(NamedTuple):
    name: str
    log: Callable[[int], pl.DataFrame]
    resources: Callable[[str], list[dict]]
    # The peer's script, and whether it takes the log in place of the manifest.
    peer: str
    peer_takes_log: bool = False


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
        return pl.DataFrame(columns)

    def resources(self, path: str, settings: dict) -> list[dict]:
        def policy(gain: float, variance: float) -> dict:
            return {"policy": {"gain": (gain * self.b.T).tolist(), "offset": [0] * self.actions, "covariance": (variance * np.eye(self.actions)).tolist()}}

        unit = np.eye(self.states)
        dynamics = {"a": (0.6 * unit).tolist(), "b": self.b.tolist(), "offset": [0] * self.states, "noise": (0.09 * unit).tolist()}
        spec = {
            "plantRef": {"name": "plant"}, "planRef": {"name": "plan"}, "loggerRef": {"name": "logger"},
            "cost": {"q": unit.tolist(), "r": (0.1 * np.eye(self.actions)).tolist()}, "logs": {"path": path}, "smoothing": 0.4,
        }
        names = {"states": [f"x{i}" for i in range(self.states)], "actions": [f"u{i}" for i in range(self.actions)]}
        return [
            resource("PlantModel", "plant", names | {"dynamics": dynamics}),
            resource("Plan", "logger", policy(-0.1, 0.25)),
            resource("Plan", "plan", policy(-0.3, 0)),
            resource("PlanEvaluation", "e", spec | settings),
        ]


def loop(method: str, columns: int, **settings) -> Case:
    plant, episodic = Loop(columns), method == "PDIS"
    settings |= {"method": method} | ({"horizon": HORIZON} if episodic else {})

    def log(rows: int) -> pl.DataFrame:
        return plant.log(rows).with_columns(episode=pl.int_range(rows) // (HORIZON + 1)) if episodic else plant.log(rows)

    name = f"{method}, {columns} columns" + (f", horizon {settings['horizon']}" if "horizon" in settings else "")
    return Case(name, log, lambda path: plant.resources(path, settings), "numba_replay.py" if method == "Replay" else "numpy_baseline.py")


def decisions(name: str = "Decisions", **window: str) -> Case:
    """A year of calls by 100,000 users."""

    def log(rows: int) -> pl.DataFrame:
        random = np.random.default_rng(1)
        rare = random.random(rows) < 0.2
        return pl.DataFrame({
            "time": np.datetime64("2026-01-01", "us") + np.sort(random.integers(0, 365 * 86_400_000_000, rows)),
            "user": "u" + pl.Series(random.integers(100_000, 200_000, rows)).cast(pl.String),
            "reward": (random.random(rows) < np.where(rare, 0.5, 0.4)).astype(np.int64),
            "propensity": np.where(rare, 0.2, 0.8),
            "target_prob": np.where(rare, 0.7, 0.3),
        })

    def resources(path: str) -> list[dict]:
        logs = {"path": path, "columns": {"unit": "user"}} | window
        return [
            resource("Plan", "plan", {"decision": {"probabilityColumn": "target_prob"}}),
            resource("PlanEvaluation", "e", {"planRef": {"name": "plan"}, "logs": logs, "reward": {"column": "reward"}}),
        ]

    return Case(name, log, resources, "polars_decisions.py", peer_takes_log=True)


def autoscaler() -> Case:
    """The safe change of examples/hpa, under a bursty load."""

    def log(rows: int) -> pl.DataFrame:
        command = ["go", "run", "./hack/hpalog", "-step", "15s", "-load", "bursty", "-days", str(7 * rows // WEEK)]
        return pl.read_csv(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout, try_parse_dates=True, infer_schema_length=None)

    def resources(path: str) -> list[dict]:
        texts = [(ROOT / "examples/hpa" / name).read_text().replace("logs.csv", path) for name in ("service.yaml", "safe.yaml")]
        return [document for text in texts for document in yaml.safe_load_all(text)]

    return Case("Autoscaler", log, resources, "numba_autoscaler.py")


def measure(command: list[str], runs: int) -> tuple[float, float]:
    """The least wall time in seconds, and the peak memory in MiB of the last run, since a peer's first may compile it."""
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        # A child of this process would start with its peak memory, so GNU time stands between.
        done = subprocess.run(["time", "--quiet", "--format=%M", *command], env=environment, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 2):  # 2 is a verdict too.
            sys.exit(f"{command} gave no answer:\n{done.stdout}{done.stderr}")
    return min(times), int(done.stderr.split()[-1]) / 1024


class Bench:
    def __init__(self, plangate: str, folder: pathlib.Path, runs: int):
        self.plangate, self.folder, self.runs = plangate, folder, runs

    def write(self, case: Case, table: pl.DataFrame, suffix: str) -> tuple[str, str]:
        """The paths of the log and of its manifest."""
        log, manifest = self.folder / f"log.{suffix}", self.folder / "case.yaml"
        {"csv": table.write_csv, "parquet": table.write_parquet}[suffix](log)
        manifest.write_text(yaml.safe_dump_all(case.resources(log.name)))
        os.sync()  # Or the writing would take a core from whoever is timed first.
        return str(log), str(manifest)

    def speed(self, case: Case, rows: int, alone: bool = False) -> list[str]:
        table, cells, peak, peer_peak = case.log(rows), [], 0.0, 0.0
        for suffix in "parquet", "csv":
            log, manifest = self.write(case, table, suffix)
            seconds, memory = measure([self.plangate, "evaluate", "-f", manifest], self.runs)
            cell, peak = f"{seconds:.2f}", max(peak, memory)
            if not alone:
                peer, memory = measure([sys.executable, str(HERE / case.peer), log if case.peer_takes_log else manifest], self.runs)
                cell, peer_peak = cell + f" ({peer:.2f}) **{peer / seconds:.2f}×**", max(peer_peak, memory)
            cells.append(cell)
        return [*cells, f"{peak:.0f}" + ("" if alone else f" ({peer_peak:.0f})")]

    def memory(self, case: Case, rows: int) -> list[str]:
        peaks = (measure([self.plangate, "evaluate", "-f", self.write(case, case.log(n), "parquet")[1]], 1)[1] for n in (rows, 10 * rows))
        return [f"{peak:.0f}" for peak in peaks]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plangate")
    parser.add_argument("--only", default="", help='run only the rows whose "speed/name" or "memory/name" matches this regular expression')
    parser.add_argument("--runs", type=int, default=3, help="runs of each program, of which the fastest counts")
    options = parser.parse_args()

    speeds = [
        (loop("Auto", 9), 10_000), (loop("Auto", 9), 2_000_000), (loop("Auto", 32, horizon=500, history=3), 20_000, True),
        (loop("Replay", 3), 10_000), (loop("Replay", 3), 2_000_000), (loop("Replay", 9), 2_000_000),
        (loop("DR", 3), 2_000_000), (loop("PDIS", 3), 2_000_000),
        (autoscaler(), WEEK), (autoscaler(), 10 * WEEK),
        (decisions(), 10_000), (decisions(), 20_000_000),
        (decisions("Decisions, one day of the year", since="2026-07-01T00:00:00Z", until="2026-07-02T00:00:00Z"), 20_000_000, True),
    ]
    memories = [(loop(method, 3), 2_000_000) for method in ("Auto", "Model", "FQE", "Replay", "MIS", "DR", "PDIS")]
    memories += [(autoscaler(), WEEK), (decisions(), 2_000_000)]

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.plangate, pathlib.Path(folder), options.runs)
        for run, heads, rows in (bench.speed, ["Parquet", "CSV", "MiB"], speeds), (bench.memory, ["MiB", "MiB at ten times the rows"], memories):
            print("\n| | Rows |", " | ".join(heads), "|\n|---|--:|" + "--:|" * len(heads))
            for case, size, *rest in rows:
                if re.search(options.only, f"{run.__name__}/{case.name}"):
                    print(f"| {case.name} | {size:,} |", " | ".join(run(case, size, *rest)), "|", flush=True)


if __name__ == "__main__":
    main()
