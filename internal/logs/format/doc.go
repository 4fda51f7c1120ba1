// Package format has all that the formats of a log share, from a header to a batch of rows.
//
// A [Table] scans the objects of a snapshot, and chooses a [Format] for each. The format only finds names and cells:
//
//  1. It reads bytes or text from an [Input], and gives the names of the columns to [Input.Begin]. That returns
//     a [Layout], which says where the columns of the family's [Selection] are.
//  2. It gives the cells of some rows to a [Parser], which applies every rule on numbers, times, empty cells and filters.
//  3. It gives each parser to [Input.Write], in the order of the rows.
//
// So all formats give the same rows and the same messages. Package csv is the shortest example.
package format
