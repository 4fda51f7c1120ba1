# The whole installation. The namespace is not a setting: the admission policy leaves
# plangate-system out by name, so that it can never refuse the operator itself.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../crd
- namespace.yaml
- ../rbac
- operator.yaml
- ../admission
labels:
- pairs:
    app.kubernetes.io/part-of: plangate
