#!/usr/bin/env bash
# Prints the folder that holds kube-apiserver, etcd and kubectl, and installs them in
# the user's cache the first time. conda-forge's build has kube-controller-manager too.
set -euo pipefail

kubernetes=1.34
cache=${XDG_CACHE_HOME:-$HOME/.cache}/plangate
conda=$cache/kubernetes-$kubernetes

complete() { [[ -x $1/kube-apiserver && -x $1/etcd && -x $1/kubectl ]]; }

mkdir -p "$cache"
# Test packages run side by side, and only one of them may install.
if command -v flock >/dev/null; then
  exec 9>"$cache/lock"
  flock 9
fi

if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
  folder=$KUBEBUILDER_ASSETS
elif complete "$conda/bin"; then
  folder=$conda/bin
elif command -v micromamba >/dev/null; then
  echo "Installing Kubernetes $kubernetes and etcd in $conda" >&2
  rm -rf "$conda"
  micromamba create --yes --quiet --prefix "$conda" --override-channels --channel conda-forge \
    "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" etcd >&2
  folder=$conda/bin
else
  folder=$(go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 \
    use "$kubernetes.x" --bin-dir "$cache/envtest" --print path)
fi

if ! complete "$folder"; then
  echo "$folder lacks kube-apiserver, etcd or kubectl: set KUBEBUILDER_ASSETS to a folder that has them" >&2
  exit 1
fi
cd "$folder" && pwd
