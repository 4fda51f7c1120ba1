package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// A document is one top-level value of a file, as JSON.
type document struct {
	line int
	json []byte
	// repeated says which key YAML had twice. It matters only in kinds that are kept.
	repeated error
}

func (f *file) documents() ([]document, error) {
	if documents, ok := jsonDocuments(f.text); ok {
		return documents, nil
	}
	var documents []document
	// YAML takes a bare CR for a line's end, but the reader would miss a --- after one.
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(f.text))
	reader := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(lines)))
	for line := 1; ; {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		d, err := yamlDocument(text, line)
		if err != nil {
			return nil, err
		}
		documents = append(documents, d)
		line += countLines(text) + 1
	}
}

// jsonDocuments splits text if it is nothing but JSON values.
func jsonDocuments(text []byte) (documents []document, ok bool) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, document{line: 1 + countLines(text[:int(decoder.InputOffset())-len(raw)]), json: raw})
	}
}

var notFinite = regexp.MustCompile(`(?i)\B\.(nan|inf)\b`)

func yamlDocument(text []byte, line int) (d document, err error) {
	d.line = line
	if d.json, err = yaml.YAMLToJSONStrict(text); err == nil {
		return d, onlyValue(text, line)
	}
	// With the lines above it restored, errors count lines as the file does.
	text = append(bytes.Repeat([]byte{'\n'}, line-1), text...)
	if d.json, err = yaml.YAMLToJSON(text); err == nil {
		_, err = yaml.YAMLToJSONStrict(text)
		d.repeated = fmt.Errorf("duplicate field: %s", strings.Join(strings.Fields(strings.TrimPrefix(fmt.Sprint(err), "yaml: unmarshal errors:")), " "))
		return d, nil
	}
	if at := notFinite.FindIndex(text); at != nil && errors.As(err, new(*json.UnsupportedValueError)) {
		return d, fmt.Errorf("line %d: %s is not a finite number", 1+countLines(text[:at[0]]), text[at[0]:at[1]])
	}
	return d, err
}

// onlyValue refuses JSON values that end in a broken one: read as YAML, all but the
// first would be dropped without a word.
func onlyValue(text []byte, line int) error {
	if values, ok := jsonDocuments(text); !ok && len(values) > 0 && values[0].json[0] == '{' {
		last := values[len(values)-1]
		return fmt.Errorf("line %d: what follows this JSON value is not JSON", line-1+last.line+countLines(last.json))
	}
	return nil
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
