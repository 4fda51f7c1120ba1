{{- if .Values.metrics.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: plangate-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.metrics.dashboard.labels }}
data:
  plangate.json: {{ .Files.Get "files/prometheus/dashboard.json" | required "files/prometheus/dashboard.json is missing" | quote }}
{{- end }}
