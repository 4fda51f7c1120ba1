package assess

import (
	"fmt"
	"strings"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/logs/format"
)

// loggerName is the Plan whose rows are read of a log that names each row's Plan, or is empty if any one will do.
// It follows from the spec and the baseline alone, so the digests cover it.
func (j *Job) loggerName() string {
	if ref := j.evaluation.Spec.LoggerRef; ref != nil {
		return ref.Name
	}
	return j.replacedName()
}

// replacedName is the Plan that a pass replaces and is compared with, if the spec tells. A revision is
// anybody's text, so it counts only if it is the baseline, or if revisions are named after their Plans.
func (j *Job) replacedName() string {
	spec := &j.evaluation.Spec
	if ref := spec.BaselineRef; ref != nil && ref.Name == spec.From() || ref == nil && spec.Revision() == spec.PlanRef.Name {
		return spec.From()
	}
	return ""
}

// checkLogger refuses a log that would stand for the live revision, and says that another Plan wrote it.
func (j *Job) checkLogger(read *v1alpha1.LogsRead) error {
	if live := j.replacedName(); j.referents.Baseline == nil && read.Plan != "" && live != "" && live != read.Plan {
		return j.fault("baselineRef", fmt.Sprintf("is required, since the column %s says that Plan %s wrote the log, and a pass replaces revision %s: name the Plan that it runs",
			format.PlanColumn, read.Plan, live))
	}
	return nil
}

// shownPlan is the name of the log's Plan as a status may have it: empty if only a server has said it.
func (j *Job) shownPlan(name string) string {
	if j.withholds() && name != j.loggerName() {
		return ""
	}
	return strings.ToValidUTF8(name, "")
}
