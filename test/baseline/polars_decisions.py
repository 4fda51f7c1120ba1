#!/usr/bin/env python3
"""IPS, SNIPS, effective samples and a normal interval in one streaming polars query.

    polars_decisions.py LOG.csv|LOG.parquet|LOG.jsonl
"""

import sys

import polars as pl

path = sys.argv[1]
scan = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson}[path.rsplit(".", 1)[1]]
w, r = pl.col("target_prob") / pl.col("propensity"), pl.col("reward")
query = scan(path).select(
    ips=(w * r).mean(),
    snips=(w * r).sum() / w.sum(),
    effective=w.sum() ** 2 / (w * w).sum(),
    difference=((w - 1) * r).mean(),
    error=((w - 1) * r).std() / pl.len().sqrt(),
)
print(query.collect(engine="streaming").row(0, named=True))
