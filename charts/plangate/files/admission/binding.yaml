# The operator makes the RolloutGate CRD the owner of this binding, so that deleting
# the CRD deletes it too. A manifest cannot, because it does not know the CRD's UID.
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
