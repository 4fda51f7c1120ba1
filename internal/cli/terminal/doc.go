// Package terminal lays out the commands' reports as text: titled sections of facts and prose,
// with numbers in one style, and with nothing in a user's text that could drive the terminal.
package terminal
