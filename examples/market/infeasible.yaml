# Infeasible: with these signs the market runs away, to where the logs say nothing.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: pricer-inverted
spec:
  policy: {gain: [[-1.014, -0.424]]}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: pricer-inverted
spec:
  plantRef: {name: market}
  planRef: {name: pricer-inverted}
  loggerRef: {name: pricer-v1}
  cost: {q: [[2, 0], [0, 1]], r: [[0.4]]}
  logs: {path: logs.csv}
  rolloutRef: {apiGroup: apps, kind: Deployment, name: pricer}
