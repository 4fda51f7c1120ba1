{{- if .Values.metrics.serviceMonitor.enabled }}
{{- /*
The operator's certificate is self-signed and cannot be verified. So Prometheus sends the
token of an account that can read /metrics and nothing else, and not its own.
*/}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plangate-metrics-reader
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plangate-metrics-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plangate-metrics-reader}
subjects:
- {kind: ServiceAccount, name: plangate-metrics-reader, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: plangate-metrics-reader
  namespace: {{ quote .Release.Namespace }}
  annotations: {kubernetes.io/service-account.name: plangate-metrics-reader}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: plangate-operator
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.metrics.serviceMonitor.labels }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: plangate-operator}
  endpoints:
  - port: metrics
    interval: {{ .Values.metrics.serviceMonitor.interval }}
    honorLabels: true # the label namespace is the evaluation's, not the operator's
    scheme: https
    tlsConfig: {insecureSkipVerify: true}
    authorization:
      credentials: {name: plangate-metrics-reader, key: token}
{{- end }}
