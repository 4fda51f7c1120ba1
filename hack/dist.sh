#!/usr/bin/env bash
# Writes a release into dist/: an archive of the CLI for each platform, the chart, and
# their checksums. Usage: dist.sh VERSION OS/ARCH...
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1#v}
shift

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/dist"

# First, because it refuses a version that is not semantic.
"$(hack/helm-binary.sh)" package charts/plangate --version "$version" --app-version "$version" --destination "$scratch/dist" >/dev/null

for platform; do
  export GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=0
  name=plangate_${version}_${GOOS}_$GOARCH
  suffix=$(go env GOEXE)
  go build -ldflags "-s -w -X github.com/plangate/plangate/internal/release.version=$version" -o "$scratch/$name/" ./cmd/plangate
  ln "$scratch/$name/plangate$suffix" "$scratch/$name/kubectl-plangate$suffix"
  cp LICENSE README.md "$scratch/$name"
  tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$scratch/dist/$name.tar.gz" --directory "$scratch" "$name"
done

(cd "$scratch/dist" && sha256sum -- *gz >checksums.txt)
rm -rf dist
mv "$scratch/dist" dist
ls dist
