package cli

import (
	"cmp"
	"io"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/evaluation"
	"github.com/plangate/plangate/internal/cli/terminal"
	"github.com/plangate/plangate/internal/report"
)

func writeHTML(w io.Writer, answers []answer) error { return report.HTML(w, pagesOf(answers)) }

func writeMarkdown(w io.Writer, answers []answer) error { return report.Markdown(w, pagesOf(answers)) }

// pagesOf includes the evaluations that failed: a page is read without its standard error.
func pagesOf(answers []answer) (pages []report.Evaluation) {
	for _, a := range answers {
		page := a.headline()
		page.Finding, page.Next, page.Status, page.Figures = terminal.Printable(a.Finding), nextSection(a).Content(), a.Status, a.Figures
		page.Needed = evaluation.Settings{MinEffective: a.evaluation.Spec.MinEffective}.Needed()
		for _, s := range details(a) {
			page.Details = append(page.Details, s.Content())
		}
		pages = append(pages, page)
	}
	return pages
}

// headline says whose answer this is, and what came of it.
func (a answer) headline() report.Evaluation {
	e := report.Evaluation{Name: a.name(), Plan: a.evaluation.Spec.PlanRef.Name, Outcome: cmp.Or(string(a.Status.Verdict), v1alpha1.ReasonCertified)}
	if a.Err != nil {
		e.Outcome = "Error"
	}
	if meta.IsStatusConditionTrue(a.Status.Conditions, v1alpha1.ConditionInfeasibleEvaluation) {
		e.Reason = meta.FindStatusCondition(a.Status.Conditions, v1alpha1.ConditionInfeasibleEvaluation).Reason
	}
	return e
}
