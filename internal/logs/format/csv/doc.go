// Package csv reads logs in CSV and TSV.
//
// It finds the header below any title, and the separator, by looking for the columns that are wanted. It then
// cuts the text between rows, and parses several chunks at once.
package csv
