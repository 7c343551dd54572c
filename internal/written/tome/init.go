package tome

import (
	"errors"
	"path/filepath"
	"strings"

	"lore/internal/system/git"
	"lore/internal/system/safefile"
)

const (
	driver    = "lore-tomes"
	attribute = ".lore/tomes/*.json merge=" + driver

	// MergeCommand is what git calls, with the base, our and their versions of a tome.
	MergeCommand = "merge-tome"
)

// Init makes a folder a project with tomes. Unless they are shared, git is told to ignore
// them. It is safe to repeat, and returns anything that the user should still know.
func Init(dir string, shared bool) (warning string, err error) {
	s, repo := Shelf{dir}, git.Repo{Dir: dir}
	if err := s.refuseLinks(); err != nil {
		return "", err
	}
	if shared {
		if _, err := repo.Run("rev-parse", "--show-toplevel"); errors.Is(err, git.ErrMissing) {
			return "", err
		} else if err != nil {
			return "", errors.New("tomes are shared through git, and this is no repository; run git init first")
		}
	}
	err = s.locked(func() error {
		if shared {
			return safefile.EnsureLines(filepath.Join(dir, ".gitattributes"), attribute)
		}
		if s.isShared() {
			return nil
		}
		return safefile.EnsureLines(filepath.Join(dir, ".gitignore"), ".lore")
	})
	if err != nil || !s.isShared() {
		return "", err
	}
	if rule := repo.Value("check-ignore", "--verbose", "--no-index", ".lore/tomes/any.json"); rule != "" && !strings.Contains(rule, ":!") {
		rule, _, _ = strings.Cut(rule, "\t")
		warning = "git ignores the tomes, by the rule " + rule + "; remove that to commit them"
	}
	return warning, s.SetUpMerging()
}

func (s Shelf) isShared() bool {
	return safefile.HasLine(filepath.Join(s.Project, ".gitattributes"), attribute)
}

// SetUpMerging tells this clone how to merge tomes, if the project shares them. Git's
// configuration does not travel, so each clone needs it, and again when lore has moved.
func (s Shelf) SetUpMerging() error {
	repo := git.Repo{Dir: s.Project}
	if !s.isShared() || !repo.Is("rev-parse", "--git-dir") {
		return nil
	}
	return repo.SetMergeDriver(driver, MergeCommand, "", s.locked)
}
