package atlas

import (
	"os"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// This file keeps what the disk says of working directories and clones, which outlives them.

// A Clone is a repository that was read from a disk. The schema explains the fields.
type Clone struct {
	Path          string   `json:"path"`
	HeldUntil     int64    `json:"held_until_ms,omitzero"`
	Remote        string   `json:"remote,omitempty"`
	OtherRemotes  []string `json:"other_remotes,omitempty"`
	FormerRemotes []string `json:"former_remotes,omitempty"`
	RootCommit    string   `json:"root_commit,omitempty"`
	MadeAt        int64    `json:"made_at_ms,omitzero"`
	IsHere        bool     `json:"-"`
}

func (c Clone) identity() string { return identityOf(c.Remote, c.RootCommit) }

func (c Clone) others() set {
	others := set{}
	for _, remote := range c.OtherRemotes {
		others[remote] = true
	}
	return others
}

// Clones returns the stored clones for which an SQL condition holds.
func Clones(tx *store.Tx, condition string, args ...any) (clones []Clone, err error) {
	err = tx.Each(`SELECT path, held_until, remote, other_remotes, former_remotes, root_commit, made_at, is_here
		FROM clone WHERE `+condition+" ORDER BY path, held_until", func(row store.Row) error {
		var c Clone
		var others, former string
		err := row.Scan(&c.Path, &c.HeldUntil, &c.Remote, &others, &former, &c.RootCommit, &c.MadeAt, &c.IsHere)
		c.OtherRemotes, c.FormerRemotes = strings.Fields(others), strings.Fields(former)
		clones = append(clones, c)
		return err
	}, args...)
	return clones, err
}

func latestClone(tx *store.Tx, path string) (Clone, error) {
	clones, err := Clones(tx, "path = ? AND held_until = 0", path)
	if len(clones) == 0 {
		return Clone{Path: path}, err
	}
	return clones[0], err
}

func saveClone(tx *store.Tx, c Clone) error {
	changed, err := tx.Change(`INSERT INTO clone (path, held_until, remote, other_remotes, former_remotes, root_commit, made_at, is_here)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE
		SET (remote, other_remotes, former_remotes, root_commit, made_at, is_here) = (?3, ?4, ?5, ?6, ?7, ?8)
		WHERE (remote, other_remotes, former_remotes, root_commit, made_at, is_here) <> (?3, ?4, ?5, ?6, ?7, ?8)`,
		c.Path, c.HeldUntil, c.Remote, strings.Join(c.OtherRemotes, " "), strings.Join(c.FormerRemotes, " "), c.RootCommit, c.MadeAt, c.IsHere)
	return markStaleIf(tx, changed, err)
}

// ImportClone adds what another machine read of a clone. If a different one is known at that path, it
// is left out and its remote is returned.
func ImportClone(tx *store.Tx, c Clone) (leftOut string, err error) {
	c.Remote, c.RootCommit, c.IsHere = normalAgain(c.Remote), wholeHash(c.RootCommit), false
	for _, remotes := range [][]string{c.OtherRemotes, c.FormerRemotes} {
		for i, remote := range remotes {
			remotes[i] = normalAgain(remote)
		}
	}
	known, err := latestClone(tx, c.Path)
	switch {
	case err != nil:
		return "", err
	case c.HeldUntil != 0 && known.IsHere:
		return "", nil
	case c.HeldUntil != 0 || known.identity() == "" && !known.IsHere:
		return "", saveClone(tx, c)
	case c.Remote == known.Remote || slices.Contains(known.FormerRemotes, c.Remote):
		return "", nil
	}
	return c.Remote, nil
}

// normalAgain keeps what is not a remote in the normal form out of the store.
func normalAgain(remote string) string { return project.NormalRemote(URLOf(remote)) }

// URLOf returns a URL that has a remote as its normal form.
func URLOf(remote string) string {
	if remote == "" {
		return ""
	}
	return "https://" + remote
}

func wholeHash(hash string) string {
	const sha1Length, sha256Length = 40, 64
	if len(hash) != sha1Length && len(hash) != sha256Length || !isShortHash(hash) {
		return ""
	}
	return hash
}

// A Disk reads folders into the store, each at most once. It is for one run.
type Disk struct {
	userHome string
	paths    samepath.Comparer
	dirs     set
	clones   set

	isThorough bool // it asks git again for a root commit that git did not know before
}

// NewDisk returns a Disk that has read nothing.
func NewDisk(userHome string) *Disk { return &Disk{userHome: userHome, dirs: set{}, clones: set{}} }

// ReadAll reads every known repository again, but for those on a server, which may not answer.
func (d *Disk) ReadAll(tx *store.Tx) error {
	d.isThorough = true
	return d.readWhere(tx, "from_git AND path NOT LIKE '//%'")
}

// ReadUnread reads the working directories that came from an import or an earlier lore.
func (d *Disk) ReadUnread(tx *store.Tx) error { return d.readWhere(tx, "real_path = ''") }

func (d *Disk) readWhere(tx *store.Tx, condition string) error {
	dirs, err := store.Column[string](tx, "SELECT path FROM workdir WHERE "+condition)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		if err := d.Read(tx, dir); err != nil {
			return err
		}
	}
	return nil
}

// A workdir is what the disk said of a directory.
type workdir struct {
	realPath string
	git      project.Home
}

// Read adds a working directory, or brings what is known of it up to date.
func (d *Disk) Read(tx *store.Tx, dir string) error {
	if dir == "" || d.dirs[dir] {
		return nil
	}
	d.dirs[dir] = true
	stored, isStored, err := store.First(tx, "SELECT real_path, iif(from_git, checkout, ''), clone FROM workdir WHERE path = ?",
		func(w *workdir) []any { return []any{&w.realPath, &w.git.Checkout, &w.git.Project} }, dir)
	if err != nil {
		return err
	}
	now, holder := d.look(dir, stored)
	if !isStored || now != stored {
		if err := d.saveWorkdir(tx, dir, stored, now); err != nil {
			return err
		}
	}
	if err := d.Read(tx, holder); err != nil {
		return err
	}
	return d.readClone(tx, now.git.Project)
}

// look returns what is known of a directory now. One that is gone may have been a worktree or a clone of
// its own, so it is not placed in the checkout above it. That is returned as its holder.
func (d *Disk) look(dir string, stored workdir) (now workdir, holder string) {
	now = stored
	if stored.realPath == "" {
		now.realPath = d.resolve(dir)
		now.git = project.Home{Checkout: d.resolve(stored.git.Checkout), Project: d.resolve(stored.git.Project)}
	}
	home, inGit := project.FromGit(now.realPath, d.userHome)
	if !inGit && now.realPath != dir {
		home, inGit = project.FromGit(dir, d.userHome)
	}
	if !inGit {
		return now, ""
	}
	if _, err := os.Stat(now.realPath); err != nil {
		if stored.git.Checkout != "" {
			return now, ""
		}
		return now, home.Checkout
	}
	now.git = project.Home{Checkout: d.resolve(home.Checkout), Project: d.resolve(home.Project)}
	return now, ""
}

func (d *Disk) resolve(p string) string {
	if p == "" {
		return ""
	}
	return d.paths.Resolve(p)
}

func (d *Disk) saveWorkdir(tx *store.Tx, dir string, stored, now workdir) error {
	if stored.git.Checkout == now.git.Checkout && stored.git.Project != now.git.Project && stored.realPath != "" {
		// The same folder is now a worktree of another clone.
		old, err := latestClone(tx, stored.git.Project)
		if err != nil {
			return err
		}
		if err := keepReplaced(tx, old, now.git.Checkout); err != nil {
			return err
		}
	}
	err := tx.Exec(`INSERT INTO workdir (path, real_path, checkout, clone, from_git, project) VALUES (?1, ?2, iif(?3 = '', ?1, ?3), ?4, ?3 <> '', iif(?4 = '', ?1, ?4))
		ON CONFLICT DO UPDATE SET real_path = ?2, checkout = iif(?3 = '', checkout, ?3), clone = ?4, from_git = ?3 <> ''`,
		dir, now.realPath, now.git.Checkout, now.git.Project)
	return markStaleIf(tx, true, err)
}

func (d *Disk) readClone(tx *store.Tx, path string) error {
	if path == "" || d.clones[path] {
		return nil
	}
	d.clones[path] = true
	stored, err := latestClone(tx, path)
	if err != nil {
		return err
	}
	onDisk, isHere := project.ReadClone(path)
	if !isHere {
		stored.IsHere = false
		return saveClone(tx, stored)
	}
	now := Clone{Path: path, Remote: onDisk.Remote, OtherRemotes: onDisk.OtherRemotes, MadeAt: onDisk.MadeAt, IsHere: true}
	isSameClone := stored.MadeAt == now.MadeAt
	if isSameClone {
		now.RootCommit = stored.RootCommit
	}
	if now.identity() == "" && (!isSameClone || d.isThorough) && onDisk.MayHaveCommits() {
		now.RootCommit = rootCommit(path)
	}
	if isSameClone || stored.identity() == now.identity() {
		now.FormerRemotes = stored.FormerRemotes
		if stored.Remote != "" && stored.Remote != now.Remote && !slices.Contains(now.FormerRemotes, stored.Remote) {
			now.FormerRemotes = append(now.FormerRemotes, stored.Remote)
		}
	} else if err := keepReplaced(tx, stored, path); err != nil {
		return err
	}
	return saveClone(tx, now)
}

// keepReplaced notes that the sessions so far in a folder were in a clone that is there no more.
func keepReplaced(tx *store.Tx, old Clone, folder string) error {
	last, err := store.Value[int64](tx, `SELECT max(started_at) FROM session
		WHERE replace(dir, '\', '/') IN (SELECT path FROM workdir WHERE from_git AND ?1 IN (checkout, clone))`, folder)
	if err != nil || last == 0 || old.identity() == "" {
		return err
	}
	isTaken, err := store.Value[bool](tx, "SELECT 1 FROM clone WHERE path = ? AND held_until = ?", folder, last)
	if err != nil || isTaken { // by the clone before, so this one had no session
		return err
	}
	old.Path, old.HeldUntil, old.IsHere = folder, last, false
	return saveClone(tx, old)
}

// rootCommit asks git, and returns "" if that does not know. In a shallow clone, the oldest commit is not the root.
func rootCommit(top string) string {
	repo := git.Repo{Dir: top}
	// Without this, git would pass a broken .git by and answer for a repository further up.
	if repo.Value("rev-parse", "--is-shallow-repository", "--show-prefix") != "false\n" {
		return ""
	}
	return wholeHash(repo.Value("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"))
}
