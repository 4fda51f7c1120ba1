{{- /*
Templates, because Helm never upgrades a chart's crds/ folder. They outlive the release:
deleting them would delete every user's resources, and Helm would do it before it removed
the bindings, which refuse all workloads while the RolloutGate CRD is missing.
*/}}
{{- range include "plangate.manifests" (list . "crd") | fromJsonArray }}
---
{{ merge . (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false"))) | toYaml }}
{{- end }}
