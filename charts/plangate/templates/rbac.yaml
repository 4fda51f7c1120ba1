{{- range include "plangate.manifests" (list . "rbac") | fromJsonArray }}
  {{- /* Each shard has a lease, with the rights that the main operator has to its own. */}}
  {{- range $rule := .rules }}
    {{- if and (has "leases" ($rule.resources | default list)) $rule.resourceNames }}
      {{- range $.Values.shards }}
        {{- $_ := set $rule "resourceNames" (append $rule.resourceNames (print "plangate-shard-" .name)) }}
      {{- end }}
    {{- end }}
  {{- end }}
---
{{ toYaml . }}
{{- end }}
