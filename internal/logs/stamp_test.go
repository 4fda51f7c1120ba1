package logs

import (
	"testing"
	"time"
)

func TestAnObjectsStampChangesWithItsLengthAndTimeUnderOneTag(t *testing.T) {
	// A URL's ETag is a Stamp, and that of S3 a Version.
	for _, tagged := range []Object{{Stamp: "1"}, {Version: "1"}} {
		stamp := func(size, modified int64) string {
			o := tagged
			o.Name, o.Size, o.Modified = "log.csv", size, time.Unix(modified, 0)
			listed, err := New(Of(o.Name, o), Columns{}).List(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			return listed[0].Stamp
		}
		if first := stamp(10, 100); first == "" || first != stamp(10, 100) || first == stamp(11, 100) || first == stamp(10, 101) {
			t.Errorf("%+v: the stamp %q does not follow the length and the time", tagged, first)
		}
	}
}
