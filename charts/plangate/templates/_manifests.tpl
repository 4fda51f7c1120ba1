{{/*
The objects of one kustomization in files/, as a JSON list, moved to the release's
namespace. It takes (list $ folder).
*/}}
{{- define "plangate.manifests" -}}
{{- $root := first . -}}
{{- $folder := printf "files/%s/" (last .) -}}
{{- $objects := list -}}
{{- range $file := ($root.Files.Get (print $folder "kustomization.yaml") | fromYaml).resources -}}
  {{- $text := $root.Files.Get (print $folder $file) | required (print $folder $file " is missing") -}}
  {{- range regexSplit "(?m)^---$" $text -1 -}}
    {{- with fromYaml . -}}
      {{- if .Error }}{{ fail (print $folder $file ": " .Error) }}{{ end -}}
      {{- $objects = append $objects . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $objects | replace "plangate-system" $root.Release.Namespace -}}
{{- end -}}
