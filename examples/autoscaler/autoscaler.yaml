# A service whose autoscaler holds utilisation, in percent, at 60 under a daily load,
# in requests a second. No dynamics are stated, so plangate fits them from the logs.
apiVersion: plangate.dev/v1alpha1
kind: PlantModel
metadata:
  name: service
spec:
  states: [utilisation]
  inputs: [load]
  actions: [replicas]   # the mean over a step, so not a whole number
  actionLimits: [{action: replicas, min: 1, max: 50}]
---
# The tuning in production, which made logs.csv. Its gains are negative because more
# replicas lower the utilisation, and its dither lets the logs speak of other tunings.
apiVersion: plangate.dev/v1alpha1
kind: Plan
metadata:
  name: scaler-v1
spec:
  period: 5m
  pid:
  - {state: utilisation, action: replicas, setpoint: 60, kp: -0.05, ki: -0.015, bias: 20, dither: 0.7}
