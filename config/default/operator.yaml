apiVersion: apps/v1
kind: Deployment
metadata:
  name: plangate-operator
  namespace: plangate-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: plangate-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: plangate-operator
    spec:
      serviceAccountName: plangate-operator
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: operator
        image: plangate-operator # set it to your own build: see docs/operator.md
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        ports:
        - {name: health, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          initialDelaySeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: scratch, mountPath: /tmp} # where long logs are sorted
      volumes:
      - name: scratch
        emptyDir: {}
