// Package linalg is the linear algebra that the estimators need and gonum does not have.
//
//   - Functions on small dense matrices return their results, so that code reads as its formula does.
//   - [Cholesky] factorises matrices that are singular in harmless ways, as the moments of logs often are.
//   - [Columns] holds many rows of a few variables for vector instructions, in a reusable [Scratch].
//   - [Pack] and [Unpack] keep a symmetric matrix as its lower triangle.
package linalg
