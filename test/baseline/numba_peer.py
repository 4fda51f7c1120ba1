"""What the Numba programs share: their command line, their manifest and their jackknife."""

import argparse
import json
import pathlib
import time
from collections.abc import Callable

import numpy as np
import polars as pl
import yaml


class Case:
    """A manifest with one PlanEvaluation, whose log is one CSV or Parquet file."""

    def __init__(self, manifest: pathlib.Path):
        objects = list(yaml.load_all(manifest.read_text(), yaml.CSafeLoader))
        self.specs = {(o["kind"], o["metadata"]["name"]): o["spec"] for o in objects}
        self.spec = next(o["spec"] for o in objects if o["kind"] == "PlanEvaluation")
        self.plant = self.specs["PlantModel", self.spec["plantRef"]["name"]]
        self.path = manifest.parent / self.spec["logs"]["path"]

    def plan(self, reference: str) -> dict | None:
        return self.specs["Plan", self.spec[reference]["name"]] if reference in self.spec else None

    def read(self, names: list[str]) -> pl.DataFrame:
        return (pl.read_parquet if self.path.suffix == ".parquet" else pl.read_csv)(self.path, columns=names)


def column(table: pl.DataFrame, name: str) -> np.ndarray:
    """It is read-only whether or not it had to be copied, since Numba compiles the two apart."""
    values = table[name].cast(pl.Float64).to_numpy()
    values.flags.writeable = False
    return values


def half_width(replicates: np.ndarray) -> float:
    """That of a jackknife at 95 %. Student's quantile is Fisher's series, which spares the import of SciPy."""
    z, freedom = 1.959963984540054, len(replicates) - 1
    series = [(z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384]
    return (z + sum(term / freedom ** (i + 1) for i, term in enumerate(series))) * (freedom * replicates.var()) ** 0.5


def main(evaluate: Callable[[Case], dict]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("manifest", type=pathlib.Path)
    parser.add_argument("--warm", action="store_true", help="run again, and add the seconds which that took, with nothing left to import or to load")
    options = parser.parse_args()
    result = evaluate(Case(options.manifest))
    if options.warm:
        start, used = time.perf_counter(), time.process_time()
        result = evaluate(Case(options.manifest))
        result |= {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - used}
    print(json.dumps(result))
