# Refuses a change of a workload's revision unless its RolloutGate admits it. The
# operator decides and writes the gate's status; this policy only looks it up.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: plangate
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: plangate.dev/v1alpha1
    kind: RolloutGate
  matchConstraints:
    # Here and not in the binding: while the API server cannot find the RolloutGate
    # CRD, it refuses all that these constraints match, and reads no binding.
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, plangate-system]
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments]
      operations: [CREATE, UPDATE]
  matchConditions:
  - name: is-the-target
    expression: >-
      params.spec.targetRef.name == object.metadata.name
      && params.spec.targetRef.kind == request.kind.kind
      && params.spec.targetRef.apiGroup == request.kind.group
  variables:
  - name: creating
    expression: oldObject == null
  # The new revision and the old one, as Revision in internal/gate reads them.
  - name: revisions
    expression: >-
      [object, oldObject].map(o, o == null ? ''
        : has(params.spec.planFrom.volume)
          ? o.spec.template.spec.?volumes.orValue([])
              .filter(v, v.name == params.spec.planFrom.volume)[?0].?configMap.?name.orValue('')
        : has(params.spec.planFrom.container)
          ? o.spec.template.spec.containers
              .filter(c, c.name == params.spec.planFrom.container)[?0].?image.orValue('')
        : o.spec.template.?metadata.?annotations[?params.spec.planFrom.annotation].orValue(''))
  - name: live
    expression: string(params.?status.?live.orValue(''))
  - name: to
    expression: string(variables.revisions[0])
  - name: from
    expression: "variables.creating ? variables.live : string(variables.revisions[1])"
  - name: first
    expression: variables.creating && variables.live == ''
  # Passes depend on the spec, so they count only for the spec they were computed from.
  # The history does not, and undo keeps working when a gate is edited in an outage.
  - name: current
    expression: params.?status.?observedGeneration.orValue(-1) == params.metadata.generation
  - name: history
    expression: params.?status.?history.orValue([]).map(r, string(r))
  - name: held
    expression: params.?status.?held.orValue([]).filter(h, h.revision == variables.to)

  - name: unchanged
    expression: variables.to == variables.from && !variables.first
  - name: overridden
    expression: >-
      params.spec.?overrides.orValue([]).exists(o,
        o.revision == variables.to && (o.from == variables.from || variables.first))
  - name: passed
    expression: >-
      variables.current
      && params.status.?allowed.orValue([]).exists(c, c.from == variables.from && c.to == variables.to)
  # The status may lag the workload, so this drops what the operator is about to drop:
  # all above the old revision, and a live revision that arrived without a pass.
  - name: restored
    expression: >-
      variables.history.indexOf(variables.to) > variables.history.indexOf(variables.from)
      && !(variables.to == variables.live && params.status.arrival in ['Overridden', 'Unapproved'])
  - name: adopted
    expression: >-
      variables.first && variables.current
      && params.status.?adopting.orValue(false) && size(variables.held) == 0

  # A revision is anybody's text, and the refusal must stay one short line.
  - name: change
    expression: >-
      [variables.from, variables.to].map(r,
        r == '' ? 'no revision' : size(r) <= 200 && r.matches('^[ -~]*$') ? '"' + r + '"' : 'an unprintable revision'
      ).join(' -> ')
  validations:
  - expression: variables.unchanged || variables.overridden || variables.passed || variables.restored || variables.adopted
    # Not Invalid, on which kubectl apply --force deletes the workload to create it anew.
    reason: Forbidden
    message: The workload's RolloutGate holds this revision. See its status.
    messageExpression: >-
      !variables.current || (variables.from != variables.live && variables.from != '')
        ? variables.change + ' is held: the RolloutGate has no status yet for its spec and the live revision. Try again, check that the operator runs, or add an override to the gate.'
      : variables.to == '' || (variables.from == '' && !variables.creating)
        ? variables.change + ' is held: adding or removing the revision needs an override in the RolloutGate.'
      : size(variables.held) > 0
        ? string(variables.held[0].message)
      : variables.change + ' is held: no evaluation has passed it. Apply a PlanEvaluation whose rolloutRef names this change, and wait for its verdict.'
