// Package logtest makes up logs, and describes what is read of them, for the tests of the readers.
package logtest
