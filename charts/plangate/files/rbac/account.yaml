apiVersion: v1
kind: ServiceAccount
metadata:
  name: plangate-operator
  namespace: plangate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plangate-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plangate-operator}
subjects:
- {kind: ServiceAccount, name: plangate-operator, namespace: plangate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plangate-operator
  namespace: plangate-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plangate-operator}
subjects:
- {kind: ServiceAccount, name: plangate-operator, namespace: plangate-system}
