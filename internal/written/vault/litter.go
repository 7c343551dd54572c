package vault

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/system/litter"
	"lore/internal/system/safefile"
)

// ignoreLitter keeps files such as .DS_Store from the user's own git add too. It is set in this
// clone alone, so no file of theirs changes. The caller holds the lock.
func (v *Vault) ignoreLitter() error {
	exclude := filepath.Join(v.gitDir(), "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(exclude), 0o777); err != nil {
		return err
	}
	return safefile.EnsureLines(exclude, litter.Patterns()...)
}

// untrackLitter takes litter out of git's index, whoever added it, and leaves it on disk.
func (v *Vault) untrackLitter() error {
	tracked := v.listedBy("ls-files", "-z", "--cached")
	tracked = slices.DeleteFunc(tracked, func(path string) bool { return !litter.Is(path) })
	if len(tracked) == 0 {
		return nil
	}
	_, err := v.git().Feed(strings.Join(tracked, "\x00")+"\x00", "update-index", "--force-remove", "-z", "--stdin")
	return err
}

// joinPastLitter runs a rebase or a merge. A conflict in nothing but litter, which two machines
// may have committed already, is settled by dropping that.
func (v *Vault) joinPastLitter(join []string) error {
	_, err := v.git().Run(join...)
	for err != nil && isAllLitter(v.conflicts()) {
		if err := v.untrackLitter(); err != nil {
			return err
		}
		_, err = v.git().Run(join[0], "--continue")
	}
	return err
}

func isAllLitter(paths []string) bool {
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !litter.Is(path) })
}
