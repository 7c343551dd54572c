package ingest

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// A pattern may match a folder only through a link or a worktree, which can be removed. So the store
// remembers what each has matched, by hash, and that stays ignored for as long as the pattern stays.

type ignoreMatch struct {
	pattern string
	path    int64
}

func pathHash(path string) int64 { return int64(xxhash.Sum64String(path)) }

// ignoredDirs tells which working directories are ignored. It is for one goroutine.
type ignoredDirs struct {
	config   *config.Config
	earlier  map[int64][]string  // the patterns that a path has matched before; only read
	patterns map[string][]string // the answers so far, since every message has a directory
}

func loadIgnored(tx *store.Tx, cfg *config.Config) (ignoredDirs, error) {
	d := ignoredDirs{cfg, map[int64][]string{}, map[string][]string{}}
	if len(cfg.Ignore) == 0 {
		return d, nil
	}
	if err := d.addAliases(tx); err != nil {
		return d, err
	}
	return d, tx.Each("SELECT pattern, path_hash FROM ignore_match", func(row store.Row) error {
		var m ignoreMatch
		err := row.Scan(&m.pattern, &m.path)
		if cfg.Ignore.HasLine(m.pattern) {
			d.earlier[m.path] = append(d.earlier[m.path], m.pattern)
		}
		return err
	})
}

func (d ignoredDirs) forGoroutine() ignoredDirs {
	return ignoredDirs{d.config, d.earlier, map[string][]string{}}
}

func (d ignoredDirs) has(dir string) bool { return len(d.patternsFor(dir)) > 0 }

func (d ignoredDirs) patternsFor(dir string) []string {
	if len(d.config.Ignore) == 0 || dir == "" {
		return nil
	}
	patterns, isKnown := d.patterns[dir]
	if !isKnown {
		patterns = slices.Concat(d.config.PatternsFor(dir), d.earlier[pathHash(dir)], d.earlier[pathHash(project.Clean(dir))])
		d.patterns[dir] = patterns
	}
	return patterns
}

// learn ignores the directories in which a client found the remote of an ignored repository.
func (d ignoredDirs) learn(repositories []transcript.Repository) {
	for _, r := range repositories {
		remote := project.NormalRemote(r.URL)
		patterns := slices.Concat(d.config.Ignore.MatchingRemote(remote), d.earlier[pathHash(remote)])
		if remote != "" && r.Dir != "" && len(patterns) > 0 {
			d.patterns[r.Dir] = slices.Concat(d.patternsFor(r.Dir), patterns)
		}
	}
}

// addAliases has a pattern that names a stored project's remote cover the project's folders and other remotes.
func (d ignoredDirs) addAliases(tx *store.Tx) error {
	identities, err := atlas.Identities(tx)
	if err != nil {
		return err
	}
	patterns := map[string][]string{} // by project
	for _, i := range identities {
		patterns[i.Project] = append(patterns[i.Project], d.config.Ignore.MatchingRemote(i.Identity)...)
	}
	return tx.Each("SELECT path, project FROM workdir UNION SELECT path, project FROM project_folder UNION SELECT identity, project FROM project_identity", func(row store.Row) error {
		var alias, owner string
		err := row.Scan(&alias, &owner)
		if lines := patterns[owner]; len(lines) > 0 {
			d.earlier[pathHash(alias)] = append(d.earlier[pathHash(alias)], lines...)
		}
		return err
	})
}

// patternsForName takes the name that an agent gives a project's folder of transcripts.
func (d ignoredDirs) patternsForName(name string) []string {
	if name == "" {
		return nil
	}
	return slices.Concat(d.config.Ignore.Matching(name), d.earlier[pathHash(name)])
}

// patternsForSource goes by the file for a transcript that names no folder, as when it was begun again.
func (d ignoredDirs) patternsForSource(path, dir string) []string {
	if dir == "" {
		return d.earlier[pathHash(path)]
	}
	return d.patternsFor(dir)
}

func (w *writer) noteIgnored(patterns []string, paths ...string) {
	for _, pattern := range patterns {
		for _, path := range paths {
			w.newMatches.add(ignoreMatch{pattern, pathHash(path)})
		}
	}
}

func (w *writer) saveIgnoreMatches() error {
	for dir, patterns := range w.ignored.patterns {
		w.noteIgnored(patterns, dir)
	}
	for m := range w.newMatches {
		if err := w.tx.Exec("INSERT OR IGNORE INTO ignore_match (pattern, path_hash) VALUES (?, ?)", m.pattern, m.path); err != nil {
			return err
		}
	}
	clear(w.newMatches)
	return nil
}

// dropStaleIgnoreMatches forgets what the patterns that were taken out had matched.
func (w *writer) dropStaleIgnoreMatches() error {
	patterns, err := store.Column[string](w.tx, "SELECT DISTINCT pattern FROM ignore_match")
	if err != nil {
		return err
	}
	for _, pattern := range slices.DeleteFunc(patterns, w.config.Ignore.HasLine) {
		if err := w.tx.Exec("DELETE FROM ignore_match WHERE pattern = ?", pattern); err != nil {
			return err
		}
	}
	return nil
}
