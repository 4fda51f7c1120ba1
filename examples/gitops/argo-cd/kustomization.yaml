# Put this beside the manifests of examples/market. Argo CD then syncs the workload
# only once the evaluation, a wave earlier, is Healthy.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [market.yaml, gate.yaml, better.yaml, deployment.yaml]
patches:
- target: {group: plangate.dev}
  patch: |
    apiVersion: plangate.dev/v1alpha1
    kind: PlanEvaluation
    metadata:
      name: every-plangate-object
      annotations: {argocd.argoproj.io/sync-wave: "-1"}
