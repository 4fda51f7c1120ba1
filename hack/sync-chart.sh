#!/usr/bin/env bash
# Gives every manifest one source. The chart gets copies of the CRDs, RBAC, admission
# policies, alert rules and dashboard, and config/default gets the chart's operator.
set -euo pipefail
cd "$(dirname "$0")/.."
helm=$(hack/helm-binary.sh)
chart=charts/plangate

# The policy that fails closed works out all that the main one does, and refuses only on an error.
{
  echo '# Generated from policy.yaml by make generate. Do not edit.'
  sed -e '/^ *#/d' -e '/^  auditAnnotations:/,$d' -e 's/^  name: plangate$/&-fail-closed/' -e 's/failurePolicy: Ignore/failurePolicy: Fail/' config/admission/policy.yaml
  printf '  validations:\n  - expression: variables.auditing || variables.admitted || !variables.admitted\n'
} >config/admission/fail-closed-policy.yaml

rm -rf "$chart/files"
for folder in crd rbac admission prometheus; do
  mkdir -p "$chart/files/$folder"
  find "config/$folder" -maxdepth 1 \( -name '*.yaml' -o -name '*.json' \) ! -name '*_test.yaml' -exec cp {} "$chart/files/$folder" \;
done

operator=$("$helm" template plangate "$chart" --namespace plangate-system --kube-version 1.34 --show-only templates/operator.yaml)
printf '# Generated from %s by make generate. Do not edit.\n%s\n' "$chart" "$operator" >config/default/operator.yaml
