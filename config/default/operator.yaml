# Generated from charts/plangate by make generate. Do not edit.
---
# Source: plangate/templates/operator.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plangate-operator
  namespace: "plangate-system"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: plangate-operator}
---
# Source: plangate/templates/operator.yaml
apiVersion: v1
kind: Service
metadata:
  name: plangate-operator
  namespace: "plangate-system"
  labels: {app.kubernetes.io/name: plangate-operator}
spec:
  selector: {app.kubernetes.io/name: plangate-operator}
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
---
# Source: plangate/templates/operator.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plangate-operator
  namespace: "plangate-system"
  labels: {app.kubernetes.io/name: plangate-operator}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: plangate-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: plangate-operator}
    spec:
      serviceAccountName: plangate-operator
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/name: plangate-operator}
      containers:
      - name: operator
        image: "plangate-operator:0.1.0"
        imagePullPolicy: IfNotPresent
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        - --max-concurrent-evaluations=2
        - --evaluation-timeout=10m
        - --cache-size=128Mi
        - --zap-log-level=info
        env:
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}}
        ports:
        - {name: health, containerPort: 8081}
        - {name: metrics, containerPort: 8443}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          initialDelaySeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
        resources: {"limits":{"memory":"1Gi"},"requests":{"cpu":"100m","memory":"128Mi"}}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: scratch, mountPath: /tmp}
      volumes:
      - name: scratch
        emptyDir: {}
