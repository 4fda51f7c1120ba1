package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/plangate/plangate/internal/referents"
)

const (
	plantYAML = `apiVersion: plangate.dev/v1alpha1
kind: PlantModel
metadata: {name: market}
spec: {states: [x], actions: [u]}
`
	evaluationYAML = `apiVersion: plangate.dev/v1alpha1
kind: PlanEvaluation
metadata: {name: next}
spec:
  plantRef: {name: market}
  planRef: {name: next}
`
	both = plantYAML + "---\n" + evaluationYAML

	plantJSON      = `{"apiVersion":"plangate.dev/v1alpha1","kind":"PlantModel","metadata":{"name":"market"},"spec":{"states":["x"],"actions":["u"]}}`
	evaluationJSON = `{"apiVersion":"plangate.dev/v1alpha1","kind":"PlanEvaluation","metadata":{"name":"next"},"spec":{"plantRef":{"name":"market"},"planRef":{"name":"next"}}}`
)

func loadText(text string) ([]Evaluation, error) {
	contents, err := Read([]string{"-"}, strings.NewReader(text))
	return contents.Evaluations, err
}

func TestEveryFormGivesTheSameDefaultedObjects(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(both)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"documents":       "---\n# Nothing yet.\n---\n" + both + "---\n",
		"CRLF and BOM":    "\ufeff" + strings.ReplaceAll(both, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(both, "\n", "\r"),
		"UTF-16":          utf16,
		"JSON values":     plantJSON + "\n" + evaluationJSON,
		"JSON documents":  plantJSON + "\n---\n" + evaluationJSON,
		"List":            `{"apiVersion":"v1","kind":"List","items":[` + plantJSON + "," + evaluationJSON + "]}",
		"given twice":     both + "---\n" + both,
		"a stated status": both + "status: {verdict: Favourable}\n",
		"a null":          both + "  confidence:\n",
		"other kinds": both + "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: y}\nspec: {a: 1, a: 2}\n" +
			"---\napiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: {name: next}\n",
	} {
		evaluations, err := loadText(text)
		if err != nil || len(evaluations) != 1 {
			t.Errorf("%s: got %d evaluations, %v", name, len(evaluations), err)
			continue
		}
		e := evaluations[0]
		if spec := e.Object.Spec; spec.Method != "Auto" || *spec.Confidence != 0.95 || e.Object.Status.Verdict != "" {
			t.Errorf("%s: got %+v, want the CRD's defaults and no verdict", name, e.Object)
		}
		if _, err := e.Store.PlantModel(t.Context(), "market"); err != nil {
			t.Errorf("%s: the PlantModel: %v", name, err)
		}
	}
}

func TestFaultsNameTheFileTheObjectAndTheField(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(both, old, replacement, 1) }
	for text, want := range map[string]string{
		edit("planRef", "planref"):                                            `PlanEvaluation next: unknown field "spec.planref"; did you mean "planRef"?`,
		both + "  cost: {q: [[1]], targt: [1]}\n":                             `PlanEvaluation next: unknown field "spec.cost.targt"; did you mean "target"?`,
		edit("{name: market}", "{name: a, label: b}"):                         `PlantModel a: unknown field "metadata.label"`,
		both + "  planRef: {name: other}\n":                                   `PlanEvaluation next: duplicate field: line 12: key "planRef"`,
		strings.Replace(plantJSON, "actions", "states", 1):                    `PlantModel market: duplicate field "spec.states"`,
		edit("[x]", "[x, y]"):                                                 "PlantModel market: spec.states[1]: must be of type string, not boolean; YAML reads y, n",
		edit("{name: market}", "{name: n}"):                                   "PlantModel at line 1: metadata.name: must be of type string, not bool; YAML reads y, n",
		edit("{name: market}", "{name: Market}"):                              `PlantModel Market: metadata.name: Invalid value: "Market"`,
		edit("[x]", "[u]"):                                                    "PlantModel market: spec: Invalid value: a name cannot be both",
		both + "  confidence: 95\n":                                           "PlanEvaluation next: spec.confidence: Invalid value: 95: should be less than 1",
		both + "  method: fqe\n":                                              `PlanEvaluation next: spec.method: Unsupported value: "fqe"`,
		both + "  tolerance: .NaN\n":                                          "line 12: .NaN is not a finite number",
		both + "\tmethod: FQE\n":                                              "yaml: line 12:",
		edit("v1alpha1", "v1"):                                                `PlantModel market: apiVersion: is "plangate.dev/v1"`,
		edit("plangate.dev", "plangate.io"):                                   `PlantModel market: apiVersion: is "plangate.io/v1alpha1"`,
		edit("PlanEvaluation", "PlanEvalution"):                               "PlanEvalution next: kind: must be one of",
		edit("kind: PlanEv", "Kind: PlanEv"):                                  "the document at line 6 is not a Kubernetes object",
		both + "---\n" + edit("[x]", "[z]"):                                   "PlantModel market: is also defined in standard input",
		plantJSON + "\n" + strings.Replace(evaluationJSON, "}}}", "},}}", 1):  "line 1: what follows this JSON value is not JSON",
		"apiVersion: v1\nkind: List\nitems: [3]\n":                            "the document at line 1 has items[0], which is not a Kubernetes object",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: logs}\nData: {}\n": `ConfigMap logs: unknown field "Data"`,
	} {
		if _, err := loadText(text); err == nil || !strings.HasPrefix(err.Error(), "standard input: "+want) {
			t.Errorf("got  %v\nwant standard input: %s", err, want)
		}
	}
}

func TestReferencesStayInTheirNamespace(t *testing.T) {
	for namespace, want := range map[string]error{"default": nil, "other": referents.ErrNotFound} {
		evaluations, err := loadText(strings.Replace(both, "{name: next}", "{name: next, namespace: "+namespace+"}", 1))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := evaluations[0].Store.PlantModel(t.Context(), "market"); !errors.Is(err, want) {
			t.Errorf("from namespace %s: got %v, want %v", namespace, err, want)
		}
	}
}

func TestAPathStartsAtTheEvaluationsManifest(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"evaluation.yml": evaluationYAML, "notes.txt": "{"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	contents, err := Read([]string{dir, "-"}, strings.NewReader(plantYAML))
	if err != nil {
		t.Fatal(err)
	}
	evaluations := contents.Evaluations
	if got, want := evaluations[0].Store.Path("logs/a.csv").Name, filepath.Join(dir, "logs", "a.csv"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
