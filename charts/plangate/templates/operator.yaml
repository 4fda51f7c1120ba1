{{- $image := .Values.image -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plangate-operator
  namespace: {{ quote .Release.Namespace }}
  labels: {app.kubernetes.io/name: plangate-operator}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app.kubernetes.io/name: plangate-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: plangate-operator}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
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
      {{- range $field, $value := pick .Values "nodeSelector" "tolerations" "priorityClassName" | merge (dict "imagePullSecrets" $image.pullSecrets) }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      containers:
      - name: operator
        {{- if $image.digest }}
        image: {{ print $image.repository "@" $image.digest | quote }}
        {{- else }}
        image: {{ print $image.repository ":" ($image.tag | default .Chart.AppVersion | replace "+" "_") | quote }}
        {{- end }}
        imagePullPolicy: {{ $image.pullPolicy }}
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        {{- if .Values.verdict.enabled }}
        - --verdict-bind-address=:8082
        {{- end }}
        - --max-concurrent-evaluations={{ int .Values.evaluations.concurrency }}
        - --evaluation-timeout={{ .Values.evaluations.timeout }}
        - --zap-log-level={{ .Values.logLevel }}
        {{- if .Values.logs.volume }}
        - --logs-dir=/logs
        {{- end }}
        {{- with .Values.logs.allowedNetworks }}
        - {{ join "," . | print "--allowed-networks=" | quote }}
        {{- end }}
        ports:
        - {name: health, containerPort: 8081}
        - {name: metrics, containerPort: 8443}
        {{- if .Values.verdict.enabled }}
        - {name: verdict, containerPort: 8082}
        {{- end }}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          initialDelaySeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
        resources: {{ toJson .Values.resources }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: scratch, mountPath: /tmp}
        {{- if .Values.logs.volume }}
        - {name: logs, mountPath: /logs, readOnly: true}
        {{- end }}
      volumes:
      - name: scratch
        emptyDir: {{ toJson .Values.logs.scratch }}
      {{- with .Values.logs.volume }}
      - {{ merge (dict "name" "logs") . | toJson }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plangate-operator
  namespace: {{ quote .Release.Namespace }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: plangate-operator}
---
apiVersion: v1
kind: Service
metadata:
  name: plangate-operator
  namespace: {{ quote .Release.Namespace }}
  labels: {app.kubernetes.io/name: plangate-operator}
spec:
  selector: {app.kubernetes.io/name: plangate-operator}
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
