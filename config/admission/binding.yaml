apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plangate
spec:
  policyName: plangate
  validationActions: [Deny]
  paramRef:
    selector: {} # every gate in the workload's namespace
    parameterNotFoundAction: Allow
