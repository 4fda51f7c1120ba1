package assesstest

import "os"

// Calibrating reports whether the long forms of the tests are to run, as they do in make calibrate.
func Calibrating() bool { return os.Getenv("PLANGATE_CALIBRATE") != "" }

// Cases is how many seeded cases a test takes: the first few, or all when calibrating.
func Cases(few, all int) int {
	if Calibrating() {
		return all
	}
	return few
}
