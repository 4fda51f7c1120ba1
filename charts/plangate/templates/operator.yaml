{{- /*
The main operator and each shard. An evaluation belongs to the first shard whose selector it
matches, and otherwise to the main operator, so exactly one answers it.
*/}}
{{- $image := .Values.image }}
{{- $reference := print $image.repository ":" ($image.tag | default .Chart.AppVersion | replace "+" "_") }}
{{- if $image.digest }}{{ $reference = print $image.repository "@" $image.digest }}{{ end }}
{{- $workers := .Values.workers | default dict }}
{{- $earlier := list }}
{{- range $shard := append (.Values.shards | default list) dict }}
{{- $name := "plangate-operator" }}
{{- $pods := "{app.kubernetes.io/name: plangate-operator}" }}
{{- if $shard }}
{{- $name = print "plangate-shard-" $shard.name }}
{{- $pods = printf "{app.kubernetes.io/name: plangate-shard, plangate.dev/shard: %q}" $shard.name }}
{{- end }}
{{- $verdict := and $.Values.verdict.enabled (not $shard) }}
{{- with $ }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ $pods }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{ $pods }}
  template:
    metadata:
      labels: {{ $pods }}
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
          matchLabels: {{ $pods }}
      {{- range $field, $value := pick .Values "nodeSelector" "tolerations" "priorityClassName" | merge (dict "imagePullSecrets" $image.pullSecrets) }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      containers:
      - name: operator
        image: {{ quote $reference }}
        imagePullPolicy: {{ $image.pullPolicy }}
        args:
        - --leader-elect
        {{- if $shard }}
        - --shard={{ $shard.name }}
        - {{ print "--selector=" $shard.selector | quote }}
        {{- end }}
        {{- range $earlier }}
        - {{ print "--except=" .selector | quote }}
        {{- if eq .name ($shard.name | default "") }}{{ fail (print "shards: two have the name " .name) }}{{ end }}
        {{- end }}
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        {{- if $verdict }}
        - --verdict-bind-address=:8082
        {{- end }}
        - --max-concurrent-evaluations={{ int .Values.evaluations.concurrency }}
        - --evaluation-timeout={{ .Values.evaluations.timeout }}
        {{- with .Values.evaluations.cacheSize }}
        - --cache-size={{ . }}
        {{- end }}
        - --zap-log-level={{ .Values.logLevel }}
        {{- if .Values.logs.volume }}
        - --logs-dir=/logs
        {{- end }}
        {{- with .Values.logs.allowedNetworks }}
        - {{ join "," . | print "--allowed-networks=" | quote }}
        {{- end }}
        {{- if $workers.enabled }}
        - {{ print "--worker-image=" $reference | quote }}
        - --worker-bind-address=:8083
        - --worker-host=$(POD_IP)
        {{- range $value, $flag := dict "claims" "claims" "serviceAccounts" "service-accounts" "maxCPU" "max-cpu" "maxMemory" "max-memory" "scratch" "scratch" "timeout" "timeout" }}
        {{- with get $workers $value }}
        - --worker-{{ $flag }}={{ . }}
        {{- end }}
        {{- end }}
        {{- end }}
        env:
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}}
        {{- if $workers.enabled }}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        {{- end }}
        ports:
        - {name: health, containerPort: 8081}
        - {name: metrics, containerPort: 8443}
        {{- if $verdict }}
        - {name: verdict, containerPort: 8082}
        {{- end }}
        {{- if $workers.enabled }}
        - {name: workers, containerPort: 8083}
        {{- end }}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          initialDelaySeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          timeoutSeconds: 5
        resources: {{ $shard.resources | default .Values.resources | toJson }}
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
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ $pods }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {app.kubernetes.io/name: plangate-operator}
spec:
  selector: {{ $pods }}
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
{{- end }}
{{- $earlier = append $earlier $shard }}
{{- end }}
