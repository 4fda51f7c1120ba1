{{- if .Values.verdict.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: plangate-verdict
  namespace: {{ quote .Release.Namespace }}
spec:
  selector: {app.kubernetes.io/name: plangate-operator}
  ports:
  - {name: verdict, port: 80, targetPort: verdict}
{{- end }}
