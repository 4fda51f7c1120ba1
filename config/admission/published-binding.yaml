apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plangate-published
spec:
  policyName: plangate-published
  validationActions: [Deny]
