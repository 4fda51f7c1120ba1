# The pricer's revision is the name of the ConfigMap in its volume "plan".
apiVersion: plangate.dev/v1alpha1
kind: RolloutGate
metadata:
  name: deployment-pricer
spec:
  targetRef: {apiGroup: apps, kind: Deployment, name: pricer}
  planFrom: {volume: plan}
