package scaffold

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/plangate/plangate/api/v1alpha1"
)

//go:embed resources.yaml.tmpl
var resourcesText string

// resourcesTemplate writes users' text in Go's double quotes, whose escapes are all YAML's too.
var resourcesTemplate = template.Must(template.New("init").Funcs(template.FuncMap{
	"text":   strconv.Quote,
	"texts":  func(texts []string) string { return flowList(texts, strconv.Quote) },
	"number": flowNumber,
	"vector": flowVector,
	"matrix": func(rows [][]float64) string { return flowList(rows, flowVector) },
	"shares": func(shares map[string]float64) string { return flowMap(shares, flowNumber) },
	"cells": func(cells map[string]v1alpha1.CellValue) string {
		return flowMap(cells, func(cell v1alpha1.CellValue) string { return strconv.Quote(string(cell)) })
	},
}).Parse(resourcesText))

func flowNumber(x float64) string {
	if plain := strconv.FormatFloat(x, 'f', -1, 64); len(plain) < 19 {
		return plain
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func flowVector(values []float64) string { return flowList(values, flowNumber) }

func flowList[T string | float64 | []float64](items []T, write func(T) string) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, write(item))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func flowMap[T float64 | v1alpha1.CellValue](items map[string]T, write func(T) string) string {
	var texts []string
	for _, key := range slices.Sorted(maps.Keys(items)) {
		texts = append(texts, strconv.Quote(key)+": "+write(items[key]))
	}
	return "{" + strings.Join(texts, ", ") + "}"
}
