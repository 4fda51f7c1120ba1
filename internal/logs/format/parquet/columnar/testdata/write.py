"""Writes the Parquet files of this folder, and expected.json, from made-up numbers.

Run it here, with pyarrow as `python write.py pyarrow` and with polars as `python write.py polars`.
"""

import datetime
import decimal
import json
import sys

rows = range(40)
start = datetime.datetime(2027, 1, 31, 9, 30, tzinfo=datetime.timezone.utc)


def column(value, null_every=0):
    return [None if null_every and i % null_every == 2 else value(i) for i in rows]


data = {
    "double": column(lambda i: i * 1.25 - 7.125, 7),
    "single": column(lambda i: i % 5 + 0.5),
    "int32": column(lambda i: i * i - 50, 5),
    "uint64": column(lambda i: 2**63 + 2048 * i),
    "flag": column(lambda i: i % 3 == 0, 11),
    "price": column(lambda i: decimal.Decimal(i * 37 - 400).scaleb(-3), 9),
    "wide": column(lambda i: decimal.Decimal((i - 20) * 10**22 + 1).scaleb(-18)),
    "label": column(lambda i: ["small", "smaller", "größer"][i % 3], 13),
    "ms": column(lambda i: start + datetime.timedelta(milliseconds=1001 * i + 1), 17),
    "us": column(lambda i: start + datetime.timedelta(microseconds=1000010 * i + 1)),
    "ns": column(lambda i: start + datetime.timedelta(seconds=i)),
    "day": column(lambda i: datetime.date(2027, 1, 1) + datetime.timedelta(days=i)),
    "state": column(lambda i: {"temp": None if i % 4 == 0 else i + 0.5}, 6),
    "permitted": column(lambda i: ["a", 'b"c', "d,e"][: i % 4], 10),
    "nothing": column(lambda i: None),
}


def text(value):
    if isinstance(value, dict):
        return text(value["temp"])
    if value is None or value == []:
        return ""
    if isinstance(value, (bool, list)):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, datetime.datetime):
        return value.strftime("%Y-%m-%dT%H:%M:%S.%f").rstrip("0").rstrip(".") + "Z"
    return format(value, "f") if isinstance(value, decimal.Decimal) else str(value)


if sys.argv[1] == "polars":
    import polars as pl

    types = {"single": pl.Float32, "int32": pl.Int32, "uint64": pl.UInt64, "price": pl.Decimal(9, 3), "wide": pl.Decimal(38, 18)}
    types |= {unit: pl.Datetime(unit, "UTC") for unit in ("ms", "us", "ns")}
    pl.DataFrame(data, schema_overrides=types).write_parquet("polars.parquet")
else:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {"single": pa.float32(), "int32": pa.int32(), "uint64": pa.uint64(), "price": pa.decimal128(9, 3), "wide": pa.decimal128(38, 18)}
    types |= {unit: pa.timestamp(unit, "UTC") for unit in ("ms", "us", "ns")}
    table = pa.table({name: pa.array(values, types.get(name)) for name, values in data.items()})
    deltas = dict.fromkeys(["int32", "uint64", "ms", "us", "ns"], "DELTA_BINARY_PACKED")
    deltas |= {"label": "DELTA_BYTE_ARRAY", "wide": "DELTA_BYTE_ARRAY", "double": "BYTE_STREAM_SPLIT", "permitted.list.element": "DELTA_LENGTH_BYTE_ARRAY"}
    for name, options in {
        "pyarrow": {},
        "int96": dict(flavor="spark", store_decimal_as_integer=True, write_page_checksum=True),
        "plain-gzip": dict(use_dictionary=False, compression="gzip", row_group_size=25),
        "small-pages-lz4": dict(compression="lz4", data_page_size=64, write_batch_size=16, dictionary_pagesize_limit=64),
        "v2-zstd": dict(data_page_version="2.0", compression="zstd"),
        "v2-deltas": dict(data_page_version="2.0", compression="none", use_dictionary=False, column_encoding=deltas),
        "deltas-brotli": dict(compression="brotli", use_dictionary=False, column_encoding=deltas),
    }.items():
        pq.write_table(table, name + ".parquet", store_schema=False, **options)
    with open("expected.json", "w") as out:
        json.dump({name.replace("state", "state.temp"): [text(v) for v in values] for name, values in data.items()}, out)
