---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: plantmodels.plangate.dev
spec:
  group: plangate.dev
  names:
    categories:
    - plangate
    kind: PlantModel
    listKind: PlantModelList
    plural: plantmodels
    singular: plantmodel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.states
      name: States
      type: string
    - jsonPath: .spec.actions
      name: Actions
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A PlantModel names the variables of a controlled system, and
          may state how it moves.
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
            description: The system's variables and dynamics.
            properties:
              actionLimits:
                description: Each action's actuator, which every plan's commands go
                  through. Only Replay evaluates a plan that it would often change.
                items:
                  description: An ActionLimit is an action's actuator. A command goes
                    through step, deadband, rate, and min and max, in that order.
                  properties:
                    action:
                      description: One of the actions.
                      maxLength: 128
                      minLength: 1
                      type: string
                    deadband:
                      description: A command that is less than this from the last
                        action is ignored.
                      exclusiveMinimum: true
                      minimum: 0
                      type: number
                    max:
                      description: The greatest value. If absent, there is none.
                      type: number
                    min:
                      description: The least value. If absent, there is none.
                      type: number
                    rate:
                      description: The most that the action changes in one step.
                      exclusiveMinimum: true
                      minimum: 0
                      type: number
                    step:
                      description: Commands are rounded to a multiple of this.
                      exclusiveMinimum: true
                      minimum: 0
                      type: number
                  required:
                  - action
                  type: object
                  x-kubernetes-validations:
                  - message: set at least one of step, deadband, rate, min and max
                    rule: has(self.step) || has(self.deadband) || has(self.rate) ||
                      has(self.min) || has(self.max)
                  - message: rate must be at least step
                    rule: '!has(self.step) || !has(self.rate) || self.rate >= self.step'
                maxItems: 31
                type: array
                x-kubernetes-list-map-keys:
                - action
                x-kubernetes-list-type: map
              actions:
                description: The names of the actions u, which are also columns of
                  the logs.
                items:
                  maxLength: 128
                  minLength: 1
                  type: string
                maxItems: 31
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: names must be distinct
                  rule: self.all(a, self.exists_one(b, a == b))
              dynamics:
                description: One step of the system, x' = a x + b u + offset + noise.
                  Fitted from the logs if absent.
                properties:
                  a:
                    description: 'How the states carry over: states by states. It
                      may have a further column for each input.'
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
                    description: 'How the actions move the states: states by actions.'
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
                  noise:
                    description: 'The noise''s covariance: states by states, symmetric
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
                  offset:
                    description: 'A constant drift: one number for each state.'
                    items:
                      type: number
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              inputs:
                description: The names of columns that no plan affects, such as a
                  load or a set point. A plan is evaluated on inputs like the logs'.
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
              states:
                description: The names of the states x, which are also columns of
                  the logs.
                items:
                  maxLength: 128
                  minLength: 1
                  type: string
                maxItems: 31
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: names must be distinct
                  rule: self.all(a, self.exists_one(b, a == b))
            required:
            - actions
            - states
            type: object
            x-kubernetes-validations:
            - message: at most 32 states, inputs and actions together
              rule: '!has(self.states) || !has(self.actions) || size(self.states)
                + size(self.actions) + (has(self.inputs) ? size(self.inputs) : 0)
                <= 32'
            - message: a name cannot be both a state and an action
              rule: '!has(self.states) || !has(self.actions) || self.actions.all(a,
                !(a in self.states))'
            - message: an input cannot also be a state or an action
              rule: '!has(self.states) || !has(self.actions) || !has(self.inputs)
                || self.inputs.all(i, !(i in self.states) && !(i in self.actions))'
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
