package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lore/internal/frontend/terminal"
	"lore/internal/index/ingest"
)

// DescribeImport says what an import added, and what it left out.
func DescribeImport(r ingest.Imported) string {
	counted := func(n int, noun, after string) []string {
		if n == 0 {
			return nil
		}
		return []string{terminal.Count(n, noun) + after}
	}
	added := slices.Concat(
		counted(r.Sessions, "session", ""),
		counted(r.Added, "note", when(r.Renumbered > 0, fmt.Sprintf(" (%d renumbered)", r.Renumbered))),
		counted(r.Updated, "changed note", ""),
		counted(len(r.Conflicts), "conflicting edit", ""),
	)
	return strings.Join(slices.Concat(
		[]string{cmp.Or(strings.Join(added, ", "), "nothing new")},
		counted(r.Deleted, "note", " deleted here too"),
		counted(r.SessionsKnown, "session", " here already"),
		counted(r.SessionsIgnored, "session", " left out, as ignored or forgotten"),
		counted(r.Older, "note", " left unchanged, being newer here"),
		counted(r.DeletedHere, "note", " left out, as deleted here"),
	), "; ")
}
