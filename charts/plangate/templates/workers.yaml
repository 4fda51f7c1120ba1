{{- $workers := .Values.workers | default dict }}
{{- if $workers.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plangate-workers
rules:
- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
# Each Job owns a Secret with its token.
- {apiGroups: [""], resources: [secrets], verbs: [create]}
{{- if $workers.claims }}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get]}
{{- end }}
{{- if $workers.serviceAccounts }}
- {apiGroups: [""], resources: [serviceaccounts], verbs: [get]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plangate-workers
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plangate-workers}
subjects:
- {kind: ServiceAccount, name: plangate-operator, namespace: {{ quote .Release.Namespace }}}
{{- end }}
