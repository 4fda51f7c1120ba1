package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsThatCannotWorkAreRefusedAtTheStart(t *testing.T) {
	for arg, want := range map[string]string{
		"--max-concurrent-evaluations=0":                     "at least 1",
		"--evaluation-timeout=0s":                            "must be positive",
		"--logs-dir=" + filepath.Join(t.TempDir(), "absent"): "is not a folder",
		"--allowed-networks=10.0.0.0/8,prometheus":           "prometheus is not a network",
		"--shard=Pricing":                                    "lower-case",
		"--shard=pricing":                                    "needs a --selector",
		"--selector=team in pricing":                         "-selector: ",
		"--except= ":                                         "would match every evaluation",
		"--worker-image=plangate":                            "needs --worker-bind-address and --worker-host",
		"--worker-timeout=0s":                                "must be positive",
		"--worker-max-memory=0":                              "must be positive",
		"--worker-max-cpu=many":                              "-worker-max-cpu: ",
		"run":                                                `unexpected argument "run"`,
	} {
		if _, err := parseFlags([]string{arg}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", arg, err, want)
		}
	}
}

func TestNothingListensUnlessAskedTo(t *testing.T) {
	s, err := parseFlags(nil, io.Discard)
	if err != nil || s.metricsAddress != "0" || s.probeAddress != "0" || s.verdictAddress != "0" || s.evaluations.Workers.Enabled() || !s.metricsSecure {
		t.Errorf("settings %+v, error %v", s, err)
	}
}
