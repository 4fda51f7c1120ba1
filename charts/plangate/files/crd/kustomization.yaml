apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- plangate.dev_plantmodels.yaml
- plangate.dev_plans.yaml
- plangate.dev_planevaluations.yaml
- plangate.dev_rolloutgates.yaml
