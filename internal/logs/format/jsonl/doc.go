// Package jsonl reads logs in JSON Lines, which has one JSON object on each line.
//
// Such a file has no header, so a [Reader] first discovers the names of the fields, with dots for those that are nested.
// It then walks the tokens of several chunks of lines at once, and decodes only the fields that are wanted.
package jsonl
