{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plangate-operator
  namespace: {{ quote .Release.Namespace }}
spec:
  podSelector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [plangate-operator, plangate-shard]}]
  policyTypes: [Ingress]
  {{- /* A rule with no peers would admit everybody, so a port without peers gets no rule. */}}
  ingress:
  {{- range $port, $peers := dict "metrics" .Values.networkPolicy.metricsFrom "verdict" .Values.networkPolicy.verdictFrom }}
  {{- if $peers }}
  - from: {{ toJson $peers }}
    ports: [{port: {{ $port }}}]
  {{- end }}
  {{- end }}
  {{- if (.Values.workers).enabled }}
  - from: [{namespaceSelector: {}, podSelector: {matchLabels: {app.kubernetes.io/name: plangate-worker}}}]
    ports: [{port: workers}]
  {{- end }}
{{- end }}
