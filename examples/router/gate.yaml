# The router's revision is the name of the ConfigMap in its volume "plan".
apiVersion: plangate.dev/v1alpha1
kind: RolloutGate
metadata:
  name: deployment-router
spec:
  targetRef: {apiGroup: apps, kind: Deployment, name: router}
  planFrom: {volume: plan}
  require:
  - {criterion: quality, column: quality, goal: Maximize, maxTolerance: 0}
  - {criterion: latency, column: latency_ms, goal: Minimize, maxTolerance: 150}
