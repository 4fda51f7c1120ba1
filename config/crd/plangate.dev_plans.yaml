---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: plans.plangate.dev
spec:
  group: plangate.dev
  names:
    categories:
    - plangate
    kind: Plan
    listKind: PlanList
    plural: plans
    singular: plan
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'A Plan is a way of choosing actions: a candidate, or the one
          that made the logs.'
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Exactly one of policy, schedule, controller and pid. Immutable,
              so that a name means one plan.
            properties:
              actions:
                description: 'What u is: all of the plant''s actions, in any order.
                  If absent, in the plant''s order.'
                items:
                  maxLength: 128
                  minLength: 1
                  type: string
                maxItems: 31
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: names must be distinct
                  rule: self.all(a, self.exists_one(b, a == b))
              controller:
                description: 'Feedback with a memory h: u = c h + d x + offset + dither,
                  and h'' = a h + b x + memoryOffset.'
                properties:
                  a:
                    description: 'How the memory carries over: memory by memory.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  b:
                    description: 'How x enters the memory: memory by x.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  c:
                    description: 'The feedback from the memory: actions by memory.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  covariance:
                    description: 'The dither''s covariance: actions by actions, symmetric
                      and positive semidefinite.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  d:
                    description: 'The direct feedback: actions by x.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  memoryOffset:
                    description: 'What each step adds to the memory: one number for
                      each of its entries.'
                    items:
                      type: number
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  offset:
                    description: 'The action at h = 0 and x = 0: one number for each
                      action.'
                    items:
                      type: number
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              period:
                description: The time between the plan's steps, such as 15s. It must
                  match the logs' step. If absent, it is taken to.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a positive duration, such as 100ms, 15s or 5m
                  rule: self.matches('^([0-9]+([.][0-9]+)?(us|ms|s|m|h))+$') && duration(self)
                    > duration('0s')
              pid:
                description: Shorthand for a controller. Each action is the sum of
                  its loops, and needs at least one.
                items:
                  description: |-
                    A PIDLoop drives one action by one state's error, e = set point − state. Its gains are
                    for one step of the logs. An omitted number is zero.
                  properties:
                    action:
                      description: The action that the loop adds to.
                      maxLength: 128
                      minLength: 1
                      type: string
                    bias:
                      description: A constant added to the action.
                      type: number
                    dither:
                      description: The standard deviation of Gaussian noise added
                        to the action.
                      minimum: 0
                      type: number
                    kd:
                      description: The gain on the error's change since the last step.
                      type: number
                    ki:
                      description: The gain on the sum of the errors, the present
                        one included.
                      type: number
                    kp:
                      description: The gain on the error. It is negative if the action
                        lowers the state.
                      type: number
                    setpoint:
                      description: A fixed set point.
                      type: number
                    setpointInput:
                      description: In place of setpoint, the input that holds the
                        set point.
                      maxLength: 128
                      minLength: 1
                      type: string
                    state:
                      description: The state that is controlled.
                      maxLength: 128
                      minLength: 1
                      type: string
                  required:
                  - action
                  - state
                  type: object
                  x-kubernetes-validations:
                  - message: set at most one of setpoint and setpointInput
                    rule: '!has(self.setpoint) || !has(self.setpointInput)'
                maxItems: 32
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              policy:
                description: The same rule at every step, u = gain x + offset + dither.
                properties:
                  covariance:
                    description: 'The dither''s covariance: actions by actions, symmetric
                      and positive semidefinite.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  gain:
                    description: 'The feedback: actions by x.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  offset:
                    description: 'The action at x = 0: one number for each action.'
                    items:
                      type: number
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              schedule:
                description: A rule for each step, u = gains[t] x + offsets[t] + dither,
                  that ends after its last step.
                properties:
                  covariance:
                    description: 'The dither''s covariance at every step: actions
                      by actions.'
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                  gains:
                    description: One gain for each step, actions by x. Without gains
                      the schedule is open loop.
                    items:
                      description: A Matrix is a list of rows.
                      items:
                        items:
                          type: number
                        maxItems: 32
                        type: array
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                      x-kubernetes-validations:
                      - message: all rows must have the same length
                        rule: self.all(row, size(row) == size(self[0]))
                    maxItems: 5000
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  offsets:
                    description: One row for each step, with one number for each action.
                    items:
                      items:
                        type: number
                      maxItems: 32
                      type: array
                    maxItems: 5001
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: all rows must have the same length
                      rule: self.all(row, size(row) == size(self[0]))
                type: object
                x-kubernetes-validations:
                - message: 'set gains, offsets or both: their length is the schedule''s'
                  rule: has(self.gains) || has(self.offsets)
                - message: gains and offsets must have the same number of steps
                  rule: '!has(self.gains) || !has(self.offsets) || size(self.gains)
                    == size(self.offsets)'
                - message: a schedule has at most 5000 steps
                  rule: '!has(self.offsets) || size(self.offsets) <= 5000'
              states:
                description: 'What x is: any of the plant''s states and inputs, in
                  any order. If absent, its states and then its inputs.'
                items:
                  maxLength: 128
                  minLength: 1
                  type: string
                maxItems: 31
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: names must be distinct
                  rule: self.all(a, self.exists_one(b, a == b))
            type: object
            x-kubernetes-validations:
            - message: 'a Plan''s spec is immutable: create a Plan with a new name'
              rule: self == oldSelf
            - message: set exactly one of policy, schedule, controller and pid
              rule: '[has(self.policy), has(self.schedule), has(self.controller),
                has(self.pid)].exists_one(set, set)'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
