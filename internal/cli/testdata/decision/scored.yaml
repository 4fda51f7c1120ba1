apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata: {name: next}
spec:
  decision: {probabilityColumn: target_prob}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata: {name: trial}
spec:
  planRef: {name: next}
  reward: {goal: Maximize}
  logs: {path: log.csv, columns: {}}
  method: Auto
  minEffective: 0
