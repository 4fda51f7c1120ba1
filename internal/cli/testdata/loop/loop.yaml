apiVersion: plangate.dev/v1alpha1
kind: PlantModel
metadata: {name: queue}
spec:
  states: [load, backlog]
  actions: [push]
  dynamics:
    a: [[0.8, 0], [0.2, 0.5]]
    b: [[0.5], [0]]
    noise: [[0.09, 0], [0, 0.09]]
---
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata: {name: live}
spec:
  policy: {covariance: [[1]]}
---
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata: {name: next}
spec:
  policy: {gain: [[-0.5, 0]]}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata: {name: trial}
spec:
  plantRef: {name: queue}
  planRef: {name: next}
  loggerRef: {name: live}
  cost: {q: [[1, 0], [0, 1]], r: [[0.1]]}
  logs: {path: log.csv}
  method: Auto
