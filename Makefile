SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DEFAULT_GOAL := help

CONTROLLER_GEN_VERSION := v0.23.0
GOLANGCI_LINT_VERSION := 2.12.2
ACTIONLINT_VERSION := 1.7.12

CONTROLLER_GEN := bin/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
ACTIONLINT := bin/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint
PYTHON := bin/python/bin/python
GENERATED := api/v1alpha1/rolloutgate_types.go api/v1alpha1/planevaluation_rollout.go controllers/rolloutgate_workload.go config/admission/policy.yaml \
	api/v1alpha1/zz_generated.deepcopy.go config/crd/plangate.dev_*.yaml config/rbac/role.yaml docs/fields.md \
	config/admission/content-policy.yaml config/admission/*fail-closed-policy.yaml config/default/operator.yaml charts/plangate/files/*/*

VERSION ?= $(shell sed -n 's/^version: //p' charts/plangate/Chart.yaml)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
RELEASE_GOFLAGS ?= -trimpath
RELEASE_CGO ?= 0
DIST ?= dist
# Where a release is published: the address of its repository, and the name of its image without a tag.
REPOSITORY ?= $(shell sed -n 's/^module //p' go.mod)
IMAGE ?= ghcr.io/$(shell cut -d / -f 2 <<<'$(REPOSITORY)' | tr '[:upper:]' '[:lower:]')/plangate-operator
RELEASE = $(VERSION:v%=%)

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "%-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build plangate and plangate-operator into bin/
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

.PHONY: dist
dist: ## Write the CLI's archives for PLATFORMS, the chart, a krew manifest and checksums into dist/, as VERSION
	CGO_ENABLED=$(RELEASE_CGO) GOFLAGS="$$(go env GOFLAGS) $(RELEASE_GOFLAGS)" hack/dist.sh '$(DIST)' '$(RELEASE)' '$(REPOSITORY)' '$(IMAGE)' $(PLATFORMS)

.PHONY: push-image
push-image: ## Build the operator's image for amd64 and arm64, and push it as IMAGE:VERSION
	docker buildx build --platform linux/amd64,linux/arm64 --build-arg 'VERSION=$(RELEASE)' \
	  --label 'org.opencontainers.image.source=https://$(REPOSITORY)' --tag '$(IMAGE):$(subst +,_,$(RELEASE))' --push .

.PHONY: test
test: ## Run every test, first installing a Kubernetes control plane, Helm, an S3 server, Prometheus and VictoriaMetrics
	hack/log-servers.sh >/dev/null
	hack/helm-binary.sh >/dev/null
	assets=$$(hack/control-plane-binaries.sh); KUBEBUILDER_ASSETS=$$assets go test -timeout 30m ./...

.PHONY: test-gitops
test-gitops: ## Run examples/gitops against Helm and the controllers of Flux, Flagger and Argo Rollouts, first building those (long)
	hack/delivery-controllers.sh >/dev/null
	hack/helm-binary.sh >/dev/null
	assets=$$(hack/control-plane-binaries.sh); KUBEBUILDER_ASSETS=$$assets go test -count=1 -timeout 30m -tags gitops -run '^TestGitOps' ./test/e2e

.PHONY: fuzz
fuzz: ## Run each fuzz target of the log readers and of the workers' answers for FUZZTIME (default 1m)
	for p in $$(go list ./internal/objects ./internal/logs/... ./internal/assess); do for f in $$(go test -list '^Fuzz' $$p | grep '^Fuzz'); do go test -run '^$$' -fuzz "^$$f\$$" -fuzztime $(or $(FUZZTIME),1m) -fuzzminimizetime 2s $$p; done; done

.PHONY: demo
demo: ## Show the gate at work on a local API server
	@hack/demo.sh

.PHONY: calibrate
calibrate: ## Run the long forms of the tests, then measure false passes, coverage and power on simulated logs (long; options in ARGS)
	$(if $(ARGS),,assets=$$(hack/control-plane-binaries.sh); KUBEBUILDER_ASSETS=$$assets PLANGATE_CALIBRATE=1 go test -timeout 2h ./evaluation/... ./internal/... ./test/hpa)
	go run ./hack/calibrate $(ARGS)

.PHONY: bench
bench: build $(PYTHON) ## Time the CLI against NumPy, Numba and polars (needs GNU time; options in ARGS)
	$(PYTHON) test/baseline/bench.py bin/plangate $(ARGS)

.PHONY: load
load: build ## Time the operator on 1,000 evaluations or, with ARGS='-rows N', on a log that grows
	go run ./hack/load $(ARGS) bin/plangate-operator

.PHONY: crosscheck
crosscheck: $(PYTHON) ## Compare estimates with NumPy and Numba implementations (needs micromamba, or PYTHON=...)
	PLANGATE_PYTHON=$(abspath $(PYTHON)) go test -count=1 ./test/baseline

.PHONY: lint
lint: $(GOLANGCI_LINT) lint-workflows ## Vet and lint all code, tests included
	go vet -tags gitops ./...
	$(GOLANGCI_LINT) run ./...
	"$$(hack/helm-binary.sh)" lint --strict --quiet charts/plangate

.PHONY: lint-workflows
lint-workflows: $(ACTIONLINT) ## Lint the workflows, the Action and the scripts that they run
	export PATH="$(abspath $(<D)):$$PATH"; \
	shellcheck hack/action.sh hack/dist.sh .ci/run; \
	actionlint .github/workflows/*.yml examples/ci/github.yml

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Write the deep copies, CRDs, RBAC, field reference, chart files and config/default from their sources
	$(CONTROLLER_GEN) object paths=./api/...
	go run ./hack/kinds
	$(CONTROLLER_GEN) crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd
	$(CONTROLLER_GEN) rbac:roleName=plangate-operator 'paths={./controllers/...,./cmd/plangate-operator/...}' output:rbac:dir=config/rbac
	go run ./hack/fields docs/fields.md
	hack/sync-chart.sh

.PHONY: check-generated
check-generated: ## Fail if generate changes anything
	@before=$$(cksum $(GENERATED)); $(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(cksum $(GENERATED)) || { echo "Generated files were out of date: commit the result of make generate." >&2; exit 1; }

$(CONTROLLER_GEN):
	GOBIN=$(abspath $(@D)) go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

# conda-forge's build, where it can be had, saves minutes of compiling.
$(GOLANGCI_LINT):
	if command -v micromamba >/dev/null; then \
	  micromamba create --yes --quiet --no-deps --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION); \
	else \
	  GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION); \
	fi

# conda-forge's package brings shellcheck. Without micromamba, that must be on the PATH.
$(ACTIONLINT):
	if command -v micromamba >/dev/null; then \
	  micromamba create --yes --quiet --prefix $(abspath $(@D)/..) --override-channels --channel conda-forge actionlint=$(ACTIONLINT_VERSION) shellcheck; \
	else \
	  GOBIN=$(abspath $(@D)) go install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION); \
	fi

bin/python/bin/python:
	micromamba create --yes --quiet --prefix $(abspath bin/python) --override-channels --channel conda-forge python numpy scipy pyyaml polars numba
