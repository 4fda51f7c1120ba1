package logs

import (
	"github.com/plangate/plangate/internal/logs/format"
	"github.com/plangate/plangate/internal/logs/format/csv"
	"github.com/plangate/plangate/internal/logs/format/jsonl"
	"github.com/plangate/plangate/internal/logs/format/parquet"
	"github.com/plangate/plangate/internal/logs/format/vowpalwabbit"
)

// formats is searched in order: among those with an object's extension, or all if none has
// it, the first that claims the object reads it. Failing that, the last does.
var formats = []format.Format{
	{Name: "Parquet", Extensions: []string{".parquet", ".pq"}, Claims: parquet.Claims, Read: parquet.Read},
	{Name: "VowpalWabbit", Extensions: []string{".dsjson", ".jsonl", ".ndjson", ".json"}, Claims: vowpalwabbit.Claims, Read: vowpalwabbit.Read},
	{Name: "JSONLines", Extensions: []string{".jsonl", ".ndjson", ".json"}, Claims: jsonl.Claims, Read: jsonl.Read},
	{Name: "TSV", Extensions: []string{".tsv", ".tab"}, Read: csv.Read},
	{Name: "CSV", Extensions: []string{".csv"}, Read: csv.Read},
}
