#!/usr/bin/env python3
"""Times plangate and its peers as whole processes, and prints the tables of docs/speed.md."""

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
FORMATS = {"parquet": "Parquet", "csv": "CSV", "jsonl": "JSON Lines"}
# The NumPy baseline holds the whole log and its features, and is run only if they fit in this much, in MiB.
ROOM = 0.6 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(command: list[str], rows: int) -> tuple[float, float]:
    """The least wall time in seconds, and the greatest peak memory in MiB."""
    environment = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    times, peaks = [], []
    for _ in range(5 if rows <= 2_000_000 else 2):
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
    os.sync()  # Or the writing would take a core from whoever is timed first.


class Bench:
    def __init__(self, plangate: str, folder: pathlib.Path, formats: list[str]):
        self.plangate, self.folder, self.formats = plangate, folder, formats
        # For each of the baseline's cases, the rows and the peak memory of its last run.
        self.appetites: dict[tuple[str, int], tuple[int, float]] = {}

    def run(self, resources: list[dict], program: list[str], rows: int) -> tuple[float, float]:
        manifest = self.folder / "case.yaml"
        manifest.write_text(yaml.safe_dump_all(resources))
        return measure([*program, str(manifest)], rows)

    def baseline(self, loop: Loop, path: pathlib.Path, method: str, rows: int) -> tuple[float, float] | None:
        seen_rows, seen_peak = self.appetites.get((method, loop.states), (0, 0))
        # A short log says little of a long one's needs, and then FQE's features on ten columns stand in.
        needs = rows * (seen_peak / seen_rows if seen_rows >= 1_000_000 else 2200 / 2**20)
        if path.suffix == ".jsonl" or needs > ROOM:
            return None
        result = self.run(loop.resources(path.name, method), [sys.executable, str(HERE / "numpy_baseline.py")], rows)
        self.appetites[method, loop.states] = rows, result[1]
        return result

    def loops(self, rows: int, columns: int, methods: list[str]) -> None:
        loop, results = Loop(columns), {method: [] for method in methods}
        table = loop.log(rows)
        for suffix in self.formats:
            path, peers, episodic = self.folder / f"log.{suffix}", {}, None
            for method in methods:
                if episodic != (method == "PDIS"):
                    episodic = method == "PDIS"
                    save(table.with_columns(episode=pl.int_range(rows) // (HORIZON + 1)) if episodic else table, path)
                # Auto, Model and Replay have no baseline of their own, and are set against FQE's.
                rival = method if method in ("MIS", "DR", "PDIS") else "FQE"
                if rival not in peers:
                    peers[rival] = self.baseline(loop, path, rival, rows)
                results[method].append((self.run(loop.resources(path.name, method), [self.plangate, "evaluate", "-f"], rows), peers[rival]))
            path.unlink()
        for method in methods:
            report(f"{method}, {columns} columns", results[method])

    def decisions(self, rows: int) -> None:
        results = []
        for suffix in self.formats:
            path = self.folder / f"log.{suffix}"
            save(decisions(rows), path)
            scored = [
                resource("Plan", "plan", {"decision": {"probabilityColumn": "target_prob"}}),
                resource("PlanEvaluation", "e", {"planRef": {"name": "plan"}, "logs": {"path": path.name}, "reward": {"column": "reward"}}),
            ]
            peer = measure([sys.executable, str(HERE / "polars_decisions.py"), str(path)], rows)
            results.append((self.run(scored, [self.plangate, "evaluate", "-f"], rows), peer))
            path.unlink()
        report("Decisions", results)


def report(what: str, results: list[tuple]) -> None:
    """One line, from plangate's and the peer's time and memory for each format."""
    times = [f"{ours[0]:.2f}" + (f" ({peer[0]:.2f}) **{peer[0] / ours[0]:.1f}×**" if peer else "") for ours, peer in results]
    peaks = [peer[1] for _, peer in results if peer]
    memory = f"{max(ours[1] for ours, _ in results):.0f}" + (f" ({max(peaks):.0f})" if peaks else "")
    print("|", " | ".join([what, *times, memory]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plangate")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 2_000_000, 20_000_000])
    parser.add_argument("--columns", type=int, nargs="*", default=[3, 10])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--methods", nargs="+", default=["Auto", "Model", "FQE", "Replay", "MIS", "DR", "PDIS"])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.plangate, pathlib.Path(folder), options.formats)
        for rows in options.rows:
            print(f"\n| {rows:,} rows |", " | ".join(FORMATS[suffix] for suffix in options.formats), "| MiB |")
            print("|---|" + "--:|" * (len(options.formats) + 1))
            for columns in options.columns:
                bench.loops(rows, columns, options.methods)
            bench.decisions(rows)


if __name__ == "__main__":
    main()
