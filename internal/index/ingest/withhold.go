package ingest

import (
	"slices"

	"lore/internal/system/config"
	"lore/internal/transcript"
)

// ignoredDirs remembers which working directories are ignored, since every message has one.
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
		ignored = d.config.IgnoresDir(dir)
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
