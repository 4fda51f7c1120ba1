{{- /*
Templates, because Helm never upgrades a chart's crds/ folder. They outlive the release:
deleting them would delete every user's resources.
*/}}
{{- range include "plangate.manifests" (list . "crd") | fromJsonArray }}
---
{{ merge . (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false"))) | toYaml }}
{{- end }}
