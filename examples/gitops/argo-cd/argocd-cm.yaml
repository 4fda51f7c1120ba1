# A patch for Argo CD's settings:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-cm.yaml
data:
  resource.customizations.health.plangate.dev_PlanEvaluation: |
    local health = {status = "Progressing", message = "Waiting for plangate to evaluate this spec."}
    if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
      return health
    end
    local meanings = {Ready = "Healthy", Stalled = "Degraded", Reconciling = "Progressing"}
    for _, condition in ipairs(obj.status.conditions or {}) do
      if condition.status == "True" and meanings[condition.type] ~= nil then
        health = {status = meanings[condition.type], message = condition.message}
      end
    end
    return health
