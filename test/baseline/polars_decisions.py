#!/usr/bin/env python3
"""IPS, SNIPS, effective samples and a normal interval in one streaming polars query.

    polars_decisions.py LOG.csv|LOG.parquet|LOG.jsonl

If the log has a column user, the interval is clustered by it. No figure needs the rows' times, so they are not read.
"""

import os
import sys

# With room for every user in its table of frequent groups, the group-by takes less time and under half the memory.
os.environ.setdefault("POLARS_HOT_TABLE_SIZE", str(1 << 18))

import polars as pl

path = sys.argv[1]
log = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson}[path.rsplit(".", 1)[1]](path)
weight, reward = pl.col("target_prob") / pl.col("propensity"), pl.col("reward")
terms = {"w": weight, "ww": weight * weight, "wr": weight * reward, "d": (weight - 1) * reward}
w, ww, wr, d = map(pl.col, terms)
if "user" in log.collect_schema():
    table = log.select("user", **terms).group_by("user").agg(pl.col(*terms).sum(), n=pl.len())
    rows = pl.col("n").sum()
    error = ((d - pl.col("n") * d.sum() / rows) ** 2).sum().sqrt() / rows
else:
    table, rows = log.select(**terms), pl.len()
    error = d.std() / rows.sqrt()
query = table.select(ips=wr.sum() / rows, snips=wr.sum() / w.sum(), effective=w.sum() ** 2 / ww.sum(), difference=d.sum() / rows, error=error)
print(query.collect(engine="streaming").row(0, named=True))
