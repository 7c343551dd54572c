package removal

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"lore/internal/answer/landed"
	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/safefile"
	"lore/internal/text/lineprint"
	"lore/internal/text/redact"
)

// A revert is known in two ways. One that an agent ran is in its transcript (commands.go). One made by hand is
// only in the repository, so [UpdateReverts] copies those into a cache, where a hook can read them.

// A Revert is a commit that git revert made.
type Revert struct {
	Hash, Subject string
	Time          int64
	Files         map[string]Lines // by path within the project

	// Call is the command that made it, or zero if no agent did.
	Call    activity.Ref
	Session int64

	project string
	undoes  []string // the hashes that the command named
}

// Lines are what a revert did to a file.
type Lines struct{ Added, Removed []lineprint.Print }

// Reverts returns a project's.
func (f *Finder) Reverts(project string) ([]*Revert, error) {
	if known, isRead := f.reverts[project]; isRead {
		return known, nil
	}
	reverts, err := f.revertsByAgents(project)
	for _, inGit := range readCache(f.tx, project) {
		at := slices.IndexFunc(reverts, func(r *Revert) bool { return strings.HasPrefix(inGit.Hash, r.Hash) })
		if at < 0 {
			reverts = append(reverts, inGit)
		} else {
			reverts[at].Files = inGit.Files
		}
	}
	f.reverts[project] = reverts
	return reverts, err
}

func cachePath(tx *store.Tx, project string) string {
	return filepath.Join(tx.Dir(), landed.CacheFolder, fmt.Sprintf("reverts-%016x", xxhash.Sum64String(project)))
}

// readCache returns nothing if the file is missing or damaged.
func readCache(tx *store.Tx, project string) (reverts []*Revert) {
	file, err := os.Open(cachePath(tx, project))
	if err != nil {
		return nil
	}
	defer file.Close()
	if gob.NewDecoder(file).Decode(&reverts) != nil {
		return nil
	}
	return reverts
}

// UpdateReverts has git list the reverts of some projects, where their repositories are at hand. here is the
// repository that the user is in, or "". It stops after a few seconds, and the next call goes on from there.
func UpdateReverts(tx *store.Tx, projects []string, here string) error {
	const budget = 3 * time.Second
	clones, err := landed.ClonesAtHand(tx, here)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), budget)
	defer cancel()
	for _, project := range projects {
		if len(clones[project]) == 0 || ctx.Err() != nil {
			continue
		}
		since, err := store.Value[int64](tx, "SELECT min(started_at) FROM session WHERE project = ?", project)
		if err != nil {
			return err
		}
		known := readCache(tx, project)
		var reverts []*Revert
		for _, clone := range clones[project] {
			reverts = appendReverts(ctx, reverts, git.Repo{Dir: clone, OnlyReads: true}, since, known)
		}
		if !slices.Equal(reverts, known) {
			_ = writeCache(cachePath(tx, project), reverts) // on a full or read-only disk, they stay unknown
		}
	}
	return nil
}

// appendReverts adds nothing if git fails.
func appendReverts(ctx context.Context, reverts []*Revert, repo git.Repo, since int64, known []*Revert) []*Revert {
	const most = 100
	commits, _ := repo.Commits("--no-merges", "--grep=^This reverts commit ", "--grep=^Revert \"", fmt.Sprint("--max-count=", most),
		"--since="+time.UnixMilli(since).UTC().Format(time.RFC3339), "--branches", "--remotes", "--ignore-missing", "HEAD")
	for _, commit := range commits {
		isIt := func(r *Revert) bool { return r.Hash == commit.Hash }
		if slices.ContainsFunc(reverts, isIt) {
			continue
		}
		if at := slices.IndexFunc(known, isIt); at >= 0 {
			reverts = append(reverts, known[at])
			continue
		}
		_ = repo.EachPatch(ctx, []string{commit.Hash}, func(_ string, changes []git.Change) {
			r := &Revert{Hash: commit.Hash, Subject: redact.Text(commit.Subject), Time: commit.AuthoredAt, Files: map[string]Lines{}}
			for _, file := range landed.PrintsOf(changes) {
				r.Files[file.Path] = Lines{file.Added, file.Removed}
			}
			reverts = append(reverts, r)
		})
	}
	return reverts
}

func writeCache(path string, reverts []*Revert) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(reverts) })
}
