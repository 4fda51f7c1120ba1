# Unfavourable: it pays too much, and the logs can show it.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: pricer-lavish
spec:
  policy: {gain: [[0.3, 0.2]], offset: [0.45]}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: pricer-lavish
spec:
  plantRef: {name: market}
  planRef: {name: pricer-lavish}
  loggerRef: {name: pricer-v1}
  cost: {q: [[2, 0], [0, 1]], r: [[0.4]]}
  logs: {path: logs.csv}
  rolloutRef: {apiGroup: apps, kind: Deployment, name: pricer}
