package vault

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"lore/internal/system/safefile"
)

// Ended says what finishing or shelving a session did. Paths are from the root.
type Ended struct {
	Note      string   `json:"session_note"` // empty if there was none
	Status    string   `json:"status"`
	Created   []string `json:"created"`
	Gotchas   []string `json:"gotchas"` // left for a person to put in a profile
	Committed bool     `json:"committed"`
	Pushed    bool     `json:"pushed"`
}

// Finish completes a session's note, unless it is over already, turns the harvest into notes,
// commits those and pushes. The notes are written before the harvest is consumed, and carry
// its hashes, so a failure at any point is made good by running it again.
func (v *Vault) Finish(s Session) (Ended, error) {
	f := &finish{Vault: v, seen: map[string]string{}, Ended: Ended{Created: []string{}, Gotchas: []string{}}}
	if err := v.locked(func() error { return f.run(s) }); err != nil {
		return f.Ended, err
	}
	f.Pushed = v.pushIfAble()
	return f.Ended, nil
}

var harvestFolders = []string{"deferred", "decisions", "dead-ends", "radar", "lessons"}

type finish struct {
	*Vault
	Ended
	session *Note
	byHash  map[string]string // the paths of harvested notes
	seen    map[string]string // by each mark met so far, the hash of its text
	touched []string
}

func (f *finish) run(s Session) (err error) {
	if f.session, err = f.findSession(s); err != nil {
		return err
	}
	if !f.session.isOver() {
		if err := f.end(f.session, "complete"); err != nil {
			return err
		}
	}
	f.Note, f.Status, f.touched = f.session.Path, f.session.Status(), []string{f.session.Path}
	pending := f.Read(pendingFile)
	if pending.Err != nil && !errors.Is(pending.Err, os.ErrNotExist) {
		f.warnf("the pending harvest was left as it is: %v", pending.Err)
	}
	consumed, err := f.harvest(pendingFile, pending.Lines())
	if err != nil {
		return err
	}
	if _, err := f.harvest(f.session.Path, f.session.Section(candidatesSection)); err != nil {
		return err
	}
	if !f.isRepository() { // with no history to go back to, nothing is removed
		return nil
	}
	before := pending.Source()
	pending.DeleteLines(consumed)
	if len(consumed) > 0 {
		if err := pending.Save(f.abs(pendingFile)); err != nil {
			return err
		}
	}
	if pending.Err == nil {
		f.touched = append(f.touched, pendingFile)
	}
	f.touched = append(f.touched, f.uncommittedHarvest()...)
	f.Committed, err = f.commit("session: finalize "+cmp.Or(f.session.Name("worktree"), s.Worktrees[0]), f.touched...)
	if err != nil && len(consumed) > 0 {
		err = errors.Join(err, safefile.ReplaceText(f.abs(pendingFile), before))
	}
	return err
}

// uncommittedHarvest returns the notes of a run that was killed between consuming their lines and its commit.
func (f *finish) uncommittedHarvest() (paths []string) {
	repo := f.git()
	fresh := repo.Value("ls-files", "-z", "--others", "--exclude-standard") + repo.Value("diff", "-z", "--cached", "--name-only", "--no-renames", "--diff-filter=A")
	for path := range strings.SplitSeq(fresh, "\x00") {
		if folder, _, _ := strings.Cut(path, "/"); slices.Contains(harvestFolders, folder) && strings.HasSuffix(path, ".md") && f.Read(path).Word("harvest-hash") != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// harvest makes a note of each candidate in lines, and returns the lines that have one now.
func (f *finish) harvest(from string, lines []string) (consumed []int, err error) {
	var sessions []*Note
	for _, c := range candidatesIn(lines) {
		switch {
		case c.kind == "gotcha":
			f.Gotchas = append(f.Gotchas, c.text)
			continue
		case labels[c.kind] == nil || c.text == "":
			f.warnf("%s: a line was kept, since it is of no kind that lore knows: %s", from, lines[c.lines[0]])
			continue
		case c.hash == "":
			f.warnf("%s: a line was kept, since it has no hash; to harvest it, end it with <!-- h:%s -->: %s", from, c.properHash(), lines[c.lines[0]])
			continue
		}
		// A line that was copied and then edited still has the first one's mark.
		first, made := f.seen[c.hash], f.harvested()[c.hash]
		if first != "" && first != c.properHash() || made != "" && !strings.HasPrefix(made, KindNamed(c.kind).Folder+"/") {
			c.hash = c.properHash()
		}
		f.seen[c.hash] = c.properHash()
		if f.byHash[c.hash] == "" {
			own := f.session
			if c.session != "" || c.worktree != "" && c.worktree != own.Name("worktree") { // it may be another session's
				if sessions == nil {
					sessions = f.sessionNotes()
				}
				own = cmp.Or(f.ownNote(sessions, c.session), newestOf(sessions, c.worktree), own)
			}
			p, name := f.expand(c, own)
			n, err := f.saveDated(KindNamed(c.kind).Folder, name, p)
			if err != nil {
				return nil, err
			}
			f.byHash[c.hash], f.Created = n.Path, append(f.Created, n.Path)
		}
		consumed, f.touched = append(consumed, c.lines...), append(f.touched, f.byHash[c.hash])
	}
	return consumed, nil
}

func (f *finish) harvested() map[string]string {
	if f.byHash == nil {
		f.byHash = map[string]string{}
		for _, n := range f.warnOfUnreadable(f.notes(harvestFolders...)) {
			f.byHash[n.Word("harvest-hash")] = n.Path
		}
	}
	return f.byHash
}
