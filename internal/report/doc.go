// Package report draws evaluations: as a web page ([HTML]), as a comment for a pull request
// ([Markdown]), and as a bar for a terminal ([Bar]).
//
// It is given each report's text in sections, and lays that out. A chart is a file of its own
// on the axes of chart.go, and is left out of a page whose evaluation has no figures for it.
package report
