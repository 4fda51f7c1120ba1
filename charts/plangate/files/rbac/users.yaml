# The roles of people and their tools. None may write a status, where passes are kept.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plangate-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [plangate.dev]
  resources: [plantmodels, plans, planevaluations, rolloutgates]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plangate-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [plangate.dev]
  resources: [plantmodels, plans, planevaluations, rolloutgates]
  verbs: [get, list, watch]
- apiGroups: [plangate.dev]
  resources: [plantmodels, plans, planevaluations]
  verbs: [create, update, patch, delete, deletecollection]
---
# Part of no built-in role, so that even a namespace's admin has to be given it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plangate-approver
rules:
- apiGroups: [plangate.dev]
  resources: [plantmodels, plans, planevaluations, rolloutgates]
  verbs: [get, list, watch]
- apiGroups: [plangate.dev]
  resources: [rolloutgates]
  verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plangate-metrics-reader
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
