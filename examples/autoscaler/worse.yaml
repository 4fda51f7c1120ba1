# Unfavourable: lower gains change the replicas less, and lag behind the load all day.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: scaler-v3
spec:
  period: 5m
  pid:
  - {state: utilisation, action: replicas, setpoint: 60, kp: -0.03, ki: -0.008, bias: 20, dither: 0.7}
---
apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata:
  name: scaler-v3
spec:
  plantRef: {name: service}
  planRef: {name: scaler-v3}
  loggerRef: {name: scaler-v1}
  cost:
    q: [[0.1]]                # on the distance from the target
    target: [60]
    linear: {actions: [0.2]}  # the price of a replica for a step
    rate: [[0.5]]             # on changes of the replicas
  logs: {path: logs.csv}
  rolloutRef: {apiGroup: apps, kind: Deployment, name: scaler}
