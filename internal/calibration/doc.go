// Package calibration measures how often plangate is wrong, on simulated logs of loops
// whose true costs are known. Its simulator shares no code with the estimators.
package calibration
