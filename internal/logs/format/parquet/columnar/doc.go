// Package columnar reads the columns of a Parquet file as numbers and texts.
//
// parquet-go decodes the pages. It allocates what a file claims to need, so every claim
// is checked here first, and its panics become errors.
package columnar
