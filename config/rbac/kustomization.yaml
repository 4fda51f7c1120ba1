apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- account.yaml
- role.yaml # generated from the +kubebuilder:rbac markers
- users.yaml
