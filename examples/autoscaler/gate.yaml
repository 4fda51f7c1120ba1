# The scaler's revision is the name of the ConfigMap in its volume "plan".
apiVersion: plangate.dev/v1alpha1
kind: RolloutGate
metadata:
  name: deployment-scaler
spec:
  targetRef: {apiGroup: apps, kind: Deployment, name: scaler}
  planFrom: {volume: plan}
