package blame

import (
	"os"
	"path"
	"strings"

	"lore/internal/index/edits"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
	"lore/internal/system/textfile"
	"lore/internal/text/lineprint"
)

// A checkout is the folder whose files are traced. It tells which of the recorded files are its own,
// in whichever clone or worktree they were written.
type checkout struct {
	top     string // "" if the file is known only from transcripts
	project string // "" for a loose file, which is in no repository and no known project
	isInGit bool

	files map[int64]*edits.File
	isKin map[string]bool            // by the folder of other recorded files
	texts map[string]*lineprint.Text // by relative path; nil for a file that is not there
}

func newCheckout(tx *store.Tx, top, owner string) (*checkout, error) {
	files, err := edits.Files(tx)
	return &checkout{top: top, project: owner, files: files, isKin: map[string]bool{}, texts: map[string]*lineprint.Text{}}, err
}

// checkoutAround returns the checkout that holds a folder, whose path has no links.
func checkoutAround(tx *store.Tx, dir, userHome string) (*checkout, error) {
	if home, isInGit := project.FromGit(dir, userHome); isInGit {
		owner, err := scope.ProjectOf(tx, home.Project)
		if err != nil {
			return nil, err
		}
		c, err := newCheckout(tx, home.Checkout, owner)
		c.isInGit = true
		return c, err
	}
	for folder := range project.Ancestors(dir) {
		owner, err := store.Value[string](tx, "SELECT project FROM project_folder WHERE path = ? AND is_start", folder)
		if err != nil {
			return nil, err
		}
		if owner != "" && folder != project.Clean(userHome) {
			return newCheckout(tx, folder, owner)
		}
	}
	return newCheckout(tx, dir, "")
}

func (c *checkout) repo() git.Repo { return git.Repo{Dir: c.top, OnlyReads: true} }

// isNamed reports whether a recorded file may be the one at a relative path.
func (c *checkout) isNamed(f *edits.File, relative string) bool {
	if !samepath.SameName(path.Base(f.Path), path.Base(relative)) { // as for nearly all, and this is quick to see
		return false
	}
	if f.Project == c.project && c.project != "" {
		return samepath.SameName(f.Relative, relative) || c.top != "" && f.Path == c.top+"/"+relative
	}
	return samepath.EndsWith(f.Path, relative)
}

// owns reports whether a recorded file, which has a relative path, is of this repository. Projects
// are joined only on evidence, so clones that are gone may be missing from this one's.
func (c *checkout) owns(f *edits.File, relative string) bool {
	if c.project == "" || f.Project == c.project {
		return true
	}
	folder := f.Path[:max(0, len(f.Path)-len(relative)-1)]
	if folder == c.top {
		return true
	}
	if folder == f.Checkout() {
		folder = f.Project // one answer serves all its clones and worktrees
	}
	isKin, isKnown := c.isKin[folder]
	if !isKnown {
		isKin = c.isCloneAt(folder)
		c.isKin[folder] = isKin
	}
	return isKin
}

func (c *checkout) isCloneAt(folder string) bool {
	if _, isHere := project.ReadClone(folder); isHere && c.isInGit {
		first, _, _ := strings.Cut(c.repo().Value("rev-list", "--max-parents=0", "HEAD"), "\n")
		return first != "" && git.Repo{Dir: folder, OnlyReads: true}.Is("cat-file", "-e", first)
	}
	theirs := map[string]bool{}
	for _, other := range c.files {
		if other.Project == folder {
			theirs[other.Relative] = true
		} else if relative, isBelow := strings.CutPrefix(other.Path, folder+"/"); isBelow {
			theirs[relative] = true
		}
	}
	return c.hasManyOf(theirs)
}

// hasManyOf reports whether many of the files that were recorded elsewhere are here too. Some may
// since have been renamed, or never merged. Any two projects may share a README and a Makefile.
func (c *checkout) hasManyOf(theirs map[string]bool) bool {
	const leastShare, byChance = 0.3, 2
	isRecordedHere := map[string]bool{}
	for _, f := range c.files {
		if f.Project == c.project {
			isRecordedHere[f.Relative] = true
		}
	}
	var shared, sharedBelowTop int
	for relative := range theirs {
		if isRecordedHere[relative] || c.hasFile(relative) {
			shared++
			sharedBelowTop += min(1, strings.Count(relative, "/"))
		}
	}
	hasNoOtherHistory := len(isRecordedHere) == 0 && shared == len(theirs)
	return hasNoOtherHistory || float64(shared) >= leastShare*float64(len(theirs)) && (shared > byChance || sharedBelowTop >= byChance)
}

func (c *checkout) hasFile(relative string) bool {
	if c.top == "" {
		return false
	}
	_, err := os.Lstat(path.Join(c.top, relative))
	return err == nil
}

// textOf returns another file of the checkout as it is now, or nil.
func (c *checkout) textOf(relative string) *lineprint.Text {
	text, isKnown := c.texts[relative]
	if isKnown {
		return text
	}
	if file, err := textfile.ReadSource(path.Join(c.top, relative)); err == nil {
		text = lineprint.NewText(file.Lines())
	}
	c.texts[relative] = text
	return text
}
