package ingest

import (
	"os"
	"slices"

	"lore/internal/index/archive"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/project"
)

// dropDeleted carries out "keep_deleted": false.
func (w *writer) dropDeleted() (dropped bool, err error) {
	if w.config.KeepDeleted {
		return false, nil
	}
	if err := os.RemoveAll(archive.Beside(w.store).Dir()); err != nil {
		return false, err
	}
	if err := archive.ClearRecords(w.tx); err != nil {
		return false, err
	}
	gone, err := store.All(w.tx, "SELECT "+sourceColumns+" FROM source WHERE gone AND (import_key = 0 OR is_preview = ? AND folder = '')", (*sourceRow).fields, PromptsOnly)
	if err != nil {
		return false, err
	}
	// A drive that is not plugged in has deleted nothing.
	gone = slices.DeleteFunc(gone, func(s sourceRow) bool { return within(s.folder, w.config.Unavailable) })
	for i := range gone {
		if err := w.dropSource(&gone[i]); err != nil {
			return false, err
		}
	}
	return len(gone) > 0, nil
}

// dropLeftovers removes the words, vectors, paths and branches that only dropped sources used.
func (w *writer) dropLeftovers() error {
	if err := w.tx.Exec("DELETE FROM file WHERE NOT EXISTS (SELECT 1 FROM file_touch WHERE file_id = file.id) AND id NOT IN (SELECT file_id FROM edit)"); err != nil {
		return err
	}
	if err := w.tx.Exec("DELETE FROM place WHERE id NOT IN (SELECT place_id FROM source_place)"); err != nil {
		return err
	}
	if err := w.tx.Exec("DELETE FROM contributor WHERE id <> ? AND id NOT IN (SELECT contributor_id FROM source)", ownContributor); err != nil {
		return err
	}
	if err := w.dropUnusedDirs(); err != nil {
		return err
	}
	if err := w.dropUnusedClones(); err != nil {
		return err
	}
	if err := vector.Prune(w.tx, w.text.Reader); err != nil {
		return err
	}
	return w.text.Purge()
}

func (w *writer) dropUnusedDirs() error {
	recorded, err := store.Column[string](w.tx, "SELECT dir FROM place UNION SELECT dir FROM source")
	if err != nil {
		return err
	}
	for i, dir := range recorded {
		recorded[i] = project.Clean(dir)
	}
	for _, table := range []string{"workdir", "worktree"} {
		paths, err := store.Column[string](w.tx, "SELECT path FROM "+table)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if slices.ContainsFunc(recorded, func(dir string) bool { return within(dir, []string{path}) }) {
				continue
			}
			if err := w.tx.Exec("DELETE FROM "+table+" WHERE path = ?", path); err != nil {
				return err
			}
		}
	}
	return nil
}
