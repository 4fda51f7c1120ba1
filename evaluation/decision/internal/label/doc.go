// Package label bounds the length of the texts in a log, such as actions and contexts, and writes them in messages.
package label
