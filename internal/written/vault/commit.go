package vault

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
)

func (v *Vault) git() git.Repo { return git.Repo{Dir: v.Root, Attended: v.Confirm != nil} }

// isRepository reports whether the vault is a repository of its own. In another's, a commit
// and a push would take more than the vault.
func (v *Vault) isRepository() bool { return exists(v.abs(".git")) }

// checkAtRest refuses to build on a merge or rebase that somebody left unfinished.
func (v *Vault) checkAtRest() error {
	dir, err := v.git().Run("rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	for _, state := range [][2]string{{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if exists(filepath.Join(dir, state[0])) {
			return fmt.Errorf("a %s is under way in %s; finish it with git %[1]s --continue, or undo it with git %[1]s --abort", state[1], v.Root)
		}
	}
	if v.git().Value("ls-files", "--unmerged") != "" {
		return fmt.Errorf("%s has files with conflicts; mend and git add them first", v.Root)
	}
	if v.branch() == "" {
		return fmt.Errorf("%s is on no branch; git switch to one first", v.Root)
	}
	return nil
}

func (v *Vault) branch() string { return v.git().Value("symbolic-ref", "--short", "--quiet", "HEAD") }

// commit commits some paths, or with none everything, along with the index pages. Whatever
// else is staged stays so. It reports whether there was anything. The caller holds the lock.
func (v *Vault) commit(message string, paths ...string) (bool, error) {
	if err := v.checkAtRest(); err != nil {
		return false, err
	}
	v.repairGuard(true)
	v.sweepDrafts()
	if err := v.ignoreLitter(); err != nil {
		v.warnf("git is not told to ignore files such as .DS_Store: %v", err)
	}
	repo, indexes := v.git(), v.writeIndexes()
	stage, only := []string{"--", ".", ":(exclude,glob)**/" + safefile.DraftPattern}, []string(nil)
	if len(paths) > 0 {
		paths = v.withoutIgnored(append(paths, indexes...))
		stage, only = git.Literal(paths), git.Literal(paths)
		if len(paths) == 0 {
			return false, nil
		}
	}
	if _, err := repo.Run(append([]string{"add", "--all"}, stage...)...); err != nil {
		return false, err
	}
	if len(paths) == 0 {
		if err := v.untrackLitter(); err != nil {
			return false, err
		}
	}
	if repo.Is(append([]string{"diff", "--cached", "--quiet"}, only...)...) {
		return false, nil
	}
	err := v.checkStaged(repo, paths...)
	if err == nil {
		_, err = repo.Run(append([]string{"commit", "--quiet", "--message=" + message}, only...)...)
	}
	if err != nil && len(paths) > 0 {
		_, _ = repo.Run(append([]string{"reset", "--quiet"}, only...)...) // the first error is the one that matters
	}
	return err == nil, err
}

// sweepDrafts removes what a kill left, before the user's own git add can take it.
func (v *Vault) sweepDrafts() {
	for _, draft := range v.listedBy("ls-files", "-z", "--others", "--", ":(glob)**/"+safefile.DraftPattern) {
		safefile.Sweep(filepath.Dir(v.abs(draft)))
	}
}

// listedBy returns the paths that a git command prints with -z, or none if it fails.
func (v *Vault) listedBy(args ...string) []string {
	return strings.FieldsFunc(v.git().Value(args...), func(r rune) bool { return r == 0 })
}

func (v *Vault) conflicts() []string {
	return v.listedBy("diff", "--name-only", "-z", "--diff-filter=U")
}

func (v *Vault) withoutIgnored(paths []string) []string {
	ignored, _ := v.git().Feed(strings.Join(paths, "\x00")+"\x00", "check-ignore", "--stdin", "-z") // it fails if none is
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(strings.Split(string(ignored), "\x00"), path) })
}
