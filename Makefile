CONTROLLER_GEN := bin/controller-gen

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Write the deep copies, CRDs and RBAC from the Go source
	$(CONTROLLER_GEN) object crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd

$(CONTROLLER_GEN):
	GOBIN=$(CURDIR)/bin go install sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0
