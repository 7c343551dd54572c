package ingest

import (
	"errors"
	"path/filepath"
	"slices"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// Some agents keep their records in each project's folder. A query has time to look for those only
// where it is asked, and a look at everything goes through all the known projects.

func (ix *Indexer) lookForLodgers(folders []string) (isNews bool, err error) {
	for _, agent := range ix.Agents {
		if lodger, ok := agent.(transcript.Lodger); ok {
			found, lookErr := lodger.LookIn(folders)
			isNews, err = isNews || found, errors.Join(err, lookErr)
		}
	}
	return isNews, err
}

// lookForLodgersHere never fails, so that a store which cannot be written to still answers.
func (ix *Indexer) lookForLodgersHere() {
	if ix.WorkDir == "" {
		return
	}
	folders := []string{ix.WorkDir}
	if home, found := project.FromGit(project.Clean(ix.WorkDir), ix.Config.Home); found {
		folders = slices.Compact(append(folders, filepath.FromSlash(home.Checkout)))
	}
	_, _ = ix.lookForLodgers(folders)
}

func (ix *Indexer) lookForLodgersInProjects() (isNews bool, err error) {
	var folders []string
	err = ix.Store.Read(func(tx *store.Tx) error {
		paths, err := store.Column[string](tx, "SELECT path FROM project_folder WHERE NOT is_link")
		for _, path := range paths {
			if project.IsLocal(path) {
				folders = append(folders, filepath.FromSlash(path))
			}
		}
		return err
	})
	if err != nil {
		return false, err
	}
	return ix.lookForLodgers(folders)
}
