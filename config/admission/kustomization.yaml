# Install config/crd first: while the RolloutGate CRD is missing, the policy refuses
# every workload that it matches. To uninstall, delete the binding first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- policy.yaml
- binding.yaml
- published-policy.yaml
- published-binding.yaml
