// Package release names the version of plangate that is running.
package release

import (
	"runtime/debug"
	"strings"
)

// version is set when a release is linked.
var version = "devel"

// Version returns the version that was linked in, or else the one that Go gave the module.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); version == "devel" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return version
}
