{{- /* Helm installs these kinds last, after the CRDs. */}}
{{- if .Values.admission.enabled }}
{{- $narrower := .Values.admission.namespaceSelector }}
{{- $leftOut := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" (list "kube-system" .Release.Namespace) }}
{{- range include "plangate.manifests" (list . "admission") | fromJsonArray }}
  {{- if eq .kind "ValidatingAdmissionPolicy" }}
    {{- $selector := .spec.matchConstraints.namespaceSelector | default dict }}
    {{- $_ := set $selector "matchExpressions" (concat ($selector.matchExpressions | default list) (list $leftOut) ($narrower.matchExpressions | default list) | uniq) }}
    {{- $_ := set .spec.matchConstraints "namespaceSelector" (merge $selector (pick $narrower "matchLabels")) }}
  {{- end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
