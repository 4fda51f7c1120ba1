# Reserves the names of published Plans, so that a ConfigMap that is deleted cannot come
# back with another plan. They are immutable, and anybody may delete one. This policy
# has no parameter: it needs neither the operator nor a CRD, and of any other ConfigMap
# it reads only the name.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: plangate-published
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, plangate-system]
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [configmaps]
      operations: [CREATE]
  matchConditions:
  - name: has-a-reserved-name
    expression: object.metadata.name.endsWith('.plangate')
  validations:
  # Whoever may write a gate's status can open it anyway. The first test keeps an administrator, or a
  # delivery tool with those rights, from publishing by mistake, and lets a backup's copy come back.
  - expression: >-
      (dyn(request.options).?fieldManager.orValue('') == 'plangate-publisher'
        || object.?immutable.orValue(false) && object.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'plangate')
      && authorizer.group('plangate.dev').resource('rolloutgates').subresource('status')
        .namespace(request.namespace).check('update').allowed()
    reason: Forbidden
    message: Only plangate creates a ConfigMap whose name ends in .plangate. It publishes the Plan of that name once a RolloutGate admits it.
