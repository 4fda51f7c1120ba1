// Package objects gives the bytes of a log's files, and makes sure that they do not change between reads.
//
// A [Source] lists each file, download or ConfigMap entry of a log as an [Object]. A [Snapshot] holds a source
// to the objects first listed in it, in the natural order of their names, and to the bytes first seen in each.
// It fingerprints every page, so a later read gives the same bytes or fails, and leaves out what was appended.
// [Snapshot.ReadAll] gives each object's [Content], decompressed and within the limits on a log's size.
// A format that uses only some of the bytes may have only those digested, by [Content.Excerpt].
//
// An [Entry] describes an object that was listed or read, with its digest. An [Extent] describes all of them in
// a few bytes, so that a later evaluation can tell a log that has grown from one that was rewritten. A [Prefix]
// has the fingerprints and the digest's state, so that a later snapshot can check the same bytes and digest only those after them.
//
// Errors have one of three classes: an [InputError] needs another log or spec, an [UnavailableError] may pass,
// and a [RewrittenError] says that what was evaluated is gone. The package knows nothing of rows or formats.
package objects
