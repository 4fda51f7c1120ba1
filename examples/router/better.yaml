# Admitted. The live router-v1 mostly takes the medium model; this plan spends the large one on hard tasks alone.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: router-v2
spec:
  decision:
    table:
    - {when: {task: hard}, action: large}
    - {action: small}
    epsilon: 0.15             # keeps exploring, so that its logs can evaluate the next plan
    actions: [small, medium, large]
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: router-v2-quality
spec:
  planRef: {name: router-v2}
  reward: {column: quality, goal: Maximize, min: 0, max: 1}
  logs: {path: logs.csv, columns: {context: [task]}}
  rolloutRef: {name: router, from: router-v1, criterion: quality}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: router-v2-latency
spec:
  planRef: {name: router-v2}
  reward: {column: latency_ms, goal: Minimize, min: 0}
  tolerance: 150              # the guardrail: at most 150 ms slower on average
  logs: {path: logs.csv, columns: {context: [task]}}
  rolloutRef: {name: router, from: router-v1, criterion: latency}
