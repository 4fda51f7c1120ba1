package objects

import "fmt"

const (
	// maxLogBytes bounds all objects together, decompressed.
	maxLogBytes = 32 << 30
	// MaxTempBytes bounds an object that needs random access.
	MaxTempBytes = 4 << 30
	// Past freeExpansionBytes, decompression may give maxExpansion bytes for one. Logs give 3 to 30, and bombs 1,000 or more.
	maxExpansion       = 200
	freeExpansionBytes = 16 << 20
	maxWindowBytes     = 64 << 20
)

func tooLarge(source string) error {
	return &InputError{Source: source, Problem: fmt.Sprintf("passes the limit of %d GiB for a log, decompressed; name fewer or shorter files", maxLogBytes>>30)}
}

func tooLargeToCopy(source string) error {
	return &InputError{Source: source, Problem: fmt.Sprintf("passes the limit of %d GiB for one file of its format; split it", MaxTempBytes>>30)}
}
