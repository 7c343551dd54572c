package landed

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/edits"
	"lore/internal/system/git"
	"lore/internal/system/safefile"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// CacheFolder is in lore's folder, and has a file for each clone. It may be deleted at any time. It is no
// part of the store, so that a report never waits for the writer.
const CacheFolder = "commits"

// A cache is the fingerprints of a clone's commits, which never change.
type cache struct {
	path    string
	commits map[string][]ChangedFile // by hash
}

// A ChangedFile is what the cache keeps of what a commit did to a file.
type ChangedFile struct {
	Path           string
	Added, Removed []lineprint.Print
	IsBinary       bool
}

// cached is a cache's file.
type cached struct {
	Versions [2]int // of fingerprints and of redaction
	Commits  map[string][]ChangedFile
}

var versions = [2]int{edits.Version, redact.Version}

// openCache returns an empty one if the file is missing, damaged or another version's.
func openCache(stateDir, clone string) *cache {
	name := fmt.Sprintf("%016x", xxhash.Sum64String(clone))
	c := &cache{path: filepath.Join(stateDir, CacheFolder, name), commits: map[string][]ChangedFile{}}
	file, err := os.Open(c.path)
	if err != nil {
		return c
	}
	defer file.Close()
	var read cached
	if gob.NewDecoder(file).Decode(&read) == nil && read.Versions == versions && read.Commits != nil {
		c.commits = read.Commits
	}
	return c
}

// fill reads those of some commits that the cache lacks, in their order. What it got is kept even if it fails.
func (c *cache) fill(ctx context.Context, repo git.Repo, commits []git.Commit) error {
	var missing []string
	isWanted := map[string]bool{}
	for _, commit := range commits {
		isWanted[commit.Hash] = true
		if _, isKnown := c.commits[commit.Hash]; !isKnown {
			missing = append(missing, commit.Hash)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if len(c.commits) > 2*mostCommits {
		maps.DeleteFunc(c.commits, func(hash string, _ []ChangedFile) bool { return !isWanted[hash] })
	}
	err := repo.EachPatch(ctx, missing, func(hash string, changes []git.Change) { c.commits[hash] = PrintsOf(changes) })
	if slices.ContainsFunc(missing, func(hash string) bool { _, isKnown := c.commits[hash]; return isKnown }) {
		_ = c.save() // on a full or read-only disk, the next survey asks git again
	}
	return err
}

func (c *cache) save() error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	return safefile.Write(c.path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(cached{versions, c.commits}) })
}
