{{- range include "plangate.manifests" (list . "rbac") | fromJsonArray }}
---
{{ toYaml . }}
{{- end }}
