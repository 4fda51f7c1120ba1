{{- if .Values.metrics.prometheusRule.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: plangate
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson .Values.metrics.prometheusRule.labels }}
spec:
  {{- .Files.Get "files/prometheus/rules.yaml" | required "files/prometheus/rules.yaml is missing" | nindent 2 }}
{{- end }}
