# Audit lets the new revision into the Rollout, where the analysis holds it.
apiVersion: plangate.dev/v1alpha1
kind: RolloutGate
metadata:
  name: rollout-pricer
spec:
  targetRef: {apiGroup: argoproj.io, kind: Rollout, name: pricer}
  planFrom: {volume: plan}
  mode: Audit
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: pricer
spec:
  replicas: 2
  selector:
    matchLabels: {app: pricer}
  template:
    metadata:
      labels: {app: pricer}
    spec:
      containers:
      - name: pricer
        image: registry.k8s.io/pause:3.10
        volumeMounts:
        - {name: plan, mountPath: /etc/pricer}
      volumes:
      - name: plan
        configMap: {name: pricer-v1, optional: true}
  strategy:
    canary:
      steps:
      # The first step, so that no pod runs the plan before it has a pass.
      - analysis:
          templates: [{templateName: plangate}]
          args:
          - {name: namespace, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          - {name: rollout, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          - {name: stable, valueFrom: {podTemplateHashValue: Stable}}
          - {name: latest, valueFrom: {podTemplateHashValue: Latest}}
      - setWeight: 50
