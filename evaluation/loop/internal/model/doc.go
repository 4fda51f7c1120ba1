// Package model is the linear-Gaussian mathematics of a control loop. It reads no logs.
//
// Every column is centred and scaled by a [Scaler], and each step is one vector
//
//	y = (1, z_t, z_{t−1}, …),  z = (x, u)
//
// whose entries a [Layout] places. An offset is then a coefficient like any other, and a plant with
// memory needs no code of its own.
//
// A [LinearGaussian] draws some variables given others. A [Policy] is made of those that draw actions,
// and a [LinearPlant] of those that draw the next state. A [Model] is a plant with a horizon and its
// starts: [Model.Follow] gives the law of y under a policy, and [Model.Value] its expected [Cost].
// A [Problem] is the plans and the cost that a caller stated, in these terms.
package model
