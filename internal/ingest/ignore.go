package ingest

import (
	"slices"

	"lore/internal/config"
	"lore/internal/project"
	"lore/internal/transcript"
)

// ignoredDirs applies .loreignore to working directories, and so to the worktrees of an
// ignored repository wherever they lie.
type ignoredDirs struct {
	config *config.Config
	known  map[string]bool
}

func (d ignoredDirs) has(dir string) bool {
	if len(d.config.Ignore) == 0 {
		return false
	}
	ignored, isKnown := d.known[dir]
	if !isKnown {
		home, _ := project.FromGit(project.Clean(dir), d.config.Home)
		ignored = d.config.Ignore.Matches(dir) || d.config.Ignore.Matches(home.Project)
		d.known[dir] = ignored
	}
	return ignored
}

// strip removes what a session did after it moved into an ignored directory.
func (d ignoredDirs) strip(b *transcript.Batch) *transcript.Batch {
	if len(d.config.Ignore) > 0 {
		b.Messages = slices.DeleteFunc(b.Messages, func(m transcript.Message) bool { return d.has(m.Dir) })
		b.Responses = slices.DeleteFunc(b.Responses, func(r transcript.Response) bool { return d.has(r.Dir) })
		b.Listings = slices.DeleteFunc(b.Listings, func(l transcript.Listing) bool { return d.has(l.Project) })
	}
	return b
}
