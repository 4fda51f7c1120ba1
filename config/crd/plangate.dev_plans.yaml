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
            description: Exactly one of policy and schedule. Immutable, so that a
              name means one plan.
            properties:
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
                    description: 'The feedback: actions by states.'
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
                    description: One gain for each step, actions by states. Without
                      gains the schedule is open loop.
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
            type: object
            x-kubernetes-validations:
            - message: 'a Plan''s spec is immutable: create a Plan with a new name'
              rule: self == oldSelf
            - message: set exactly one of policy and schedule
              rule: has(self.policy) != has(self.schedule)
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
