# Held. The large model for every task gives better answers, and fails the guardrail on latency.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: router-large
spec:
  decision:
    table:
    - {action: large}
    epsilon: 0.15             # keeps exploring, so that its logs can evaluate the next plan
    actions: [small, medium, large]
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: router-large-quality
spec:
  planRef: {name: router-large}
  reward: {column: quality, goal: Maximize, min: 0, max: 1}
  logs: {path: logs.csv, columns: {context: [task]}}
  rolloutRef: {name: router, from: router-v1, criterion: quality}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: router-large-latency
spec:
  planRef: {name: router-large}
  reward: {column: latency_ms, goal: Minimize, min: 0}
  tolerance: 150              # the guardrail: at most 150 ms slower on average
  logs: {path: logs.csv, columns: {context: [task]}}
  rolloutRef: {name: router, from: router-v1, criterion: latency}
