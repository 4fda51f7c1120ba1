package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAnApproverChangesAGateAndNobodyWritesAStatus(t *testing.T) {
	t.Parallel()
	s := newScene(t, shared(t))
	s.startControllers("clusterrole-aggregation")
	s.apply(s.example("market.yaml"), s.pricer(live), s.example("gate.yaml"), s.example("worse.yaml"))
	const evaluation = "planevaluation/" + worse
	override := fmt.Sprintf(`{"spec":{"overrides":[{"from":%q,"revision":%q,"reason":"incident"}]}}`, live, worse)

	// Each user is named after the one role that they have.
	editors, approvers := []string{"edit", "admin", "plangate-edit"}, []string{"plangate-approver"}
	everybody := slices.Concat([]string{"view", "plangate-view"}, editors, approvers)
	for _, role := range everybody {
		s.kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
	}
	for _, action := range []struct {
		command, manifest string
		allowed           []string
	}{
		{"get plantmodels,plans,planevaluations,rolloutgates", "", everybody},
		{"create --filename=-", s.example("better.yaml"), editors},
		{"delete " + evaluation, "", editors},
		{"annotate deployment/pricer touched=yes", "", []string{"edit", "admin"}},
		{"create --filename=-", s.example("gate.yaml", "pricer", "other"), approvers},
		{"patch --type=merge --patch " + override + " " + theGate, "", approvers},
		{"delete " + theGate, "", approvers},
		{`patch --subresource=status --type=merge --patch {"status":{"live":"x"}} ` + theGate, "", nil},
		{`patch --subresource=status --type=merge --patch {"status":{"verdict":"Favourable"}} ` + evaluation, "", nil},
	} {
		as := func(user string) error {
			args := append(strings.Fields(action.command), "--as", user)
			if args[0] != "get" {
				args = append(args, "--dry-run=server")
			}
			_, err := s.try([]string{action.manifest}, args...)
			return err
		}
		for _, user := range action.allowed {
			eventually(t, func() error { return as(user) }) // aggregation takes a moment
		}
		for _, user := range everybody {
			if slices.Contains(action.allowed, user) {
				continue
			}
			if err := as(user); !strings.Contains(fmt.Sprint(err), fmt.Sprintf("User %q cannot", user)) {
				t.Errorf("%s as %s: want it forbidden, got %v", action.command, user, err)
			}
		}
	}
	for _, user := range everybody {
		for _, verb := range []string{"update", "patch"} {
			for _, resource := range []string{"rolloutgates", "planevaluations"} {
				if _, err := s.try(nil, "auth", "can-i", verb, resource, "--subresource=status", "--as", user); err == nil {
					t.Errorf("%s may %s the status of %s", user, verb, resource)
				}
			}
		}
	}
}
