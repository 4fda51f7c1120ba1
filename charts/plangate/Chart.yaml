apiVersion: v2
name: plangate
description: Holds a rollout until logs show that its plan is better than the one in production
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0" # ValidatingAdmissionPolicy v1
