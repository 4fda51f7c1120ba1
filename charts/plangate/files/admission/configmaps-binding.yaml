apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plangate-configmaps
spec:
  policyName: plangate-configmaps
  validationActions: [Deny]
  paramRef:
    selector: {} # every gate in the ConfigMap's namespace
    parameterNotFoundAction: Allow
