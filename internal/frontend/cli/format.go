package cli

import (
	"cmp"
	"path"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/system/project"
)

// Short names for the spans that most lines are made of.

func plain(text string) terminal.Span  { return terminal.S(terminal.Plain, text) }
func dim(text string) terminal.Span    { return terminal.S(terminal.Dim, text) }
func bold(text string) terminal.Span   { return terminal.S(terminal.Bold, text) }
func accent(text string) terminal.Span { return terminal.S(terminal.Accent, text) }

const separator = " · "

// joined joins the parts that are not empty.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// when returns text if condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// projectLabels names each project by its base name, and by more of its path where
// two of them share one.
func projectLabels(paths []string) map[string]string {
	byName := map[string]map[string]bool{}
	for _, p := range paths {
		name := project.Name(p)
		if byName[name] == nil {
			byName[name] = map[string]bool{}
		}
		byName[name][p] = true
	}
	labels := map[string]string{"": "(no project)"}
	for name, namesakes := range byName {
		for p := range namesakes {
			if p != "" {
				labels[p] = distinctSuffix(p, name, namesakes)
			}
		}
	}
	return labels
}

func distinctSuffix(p, suffix string, others map[string]bool) string {
	for other := range others {
		for other != p && strings.HasSuffix(other, "/"+suffix) {
			parent := strings.TrimSuffix(strings.TrimSuffix(p, suffix), "/")
			if parent == "" {
				return p
			}
			suffix = path.Base(parent) + "/" + suffix
		}
	}
	return suffix
}

func collect[T any](items []T, field func(T) string) []string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = field(item)
	}
	return values
}

// label names a project, the same way in every output.
func (a *app) label(path string) string { return cmp.Or(a.labels[path], project.Name(path)) }
