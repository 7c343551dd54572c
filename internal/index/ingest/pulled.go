package ingest

import (
	"context"
	"errors"
	"fmt"

	"lore/internal/index/atlas"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/system/project"
)

// What is pulled from a hub is an import that can grow, and that its author can withdraw. Nobody vouches
// for it, so it never takes a message or a cost from a source that is held here, never joins a session of
// another person's, and gives no clue about projects.

const (
	// pulledKey is the import key of every pulled source. Those of other imports are odd.
	pulledKey = 2

	// IsPulled is an SQL condition on a source.
	IsPulled = "(import_key = 2)"
)

func (s *sourceRow) isPulled() bool { return s.importKey == pulledKey }

// Receive runs fill under the index lock, and commits what it added unless it fails.
func (ix *Indexer) Receive(ctx context.Context, fill func(*Import) error) (err error) {
	lock, err := ix.waitForLock(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	_, err = ix.importLocked(fill)
	return err
}

// OpenPulled returns the target for more of a transcript from a hub, or nil if its session was forgotten.
// The origin's folder names its stream.
func (im *Import) OpenPulled(o Origin) (*Target, error) {
	if im.w.forgotten.has(o.Agent, o.Session) {
		return nil, nil
	}
	row, isStored, err := store.First(im.Tx, "SELECT "+sourceColumns+" FROM source WHERE "+IsPulled+" AND folder = ? AND name = ?", (*sourceRow).fields, o.Folder, o.Name)
	if err != nil {
		return nil, err
	}
	if !isStored {
		return im.addSource(o, o.row(pulledKey))
	}
	row.isStored, row.isAutomatic, row.clientVersion, row.inheritedUntil = true, o.Automatic, o.ClientVersion, o.InheritedUntil
	im.w.dirty.reranked.add(row.id)
	return &Target{Origin: o, im: im, row: &row}, nil
}

// AddPulledDirs adds the made-up clone of a project on a hub, with some working directories in it.
func (im *Import) AddPulledDirs(clone atlas.Clone, dirs []string) error {
	if _, err := im.AddClone(clone); err != nil {
		return err
	}
	for _, dir := range dirs {
		if err := im.AddWorkdir(dir, project.Home{Checkout: clone.Path, Project: clone.Path}); err != nil {
			return err
		}
	}
	return nil
}

// DropPulled removes what was pulled of a stream, and reports whether there was any.
func (im *Import) DropPulled(stream string) (bool, error) {
	return im.w.dropSourcesWhere(IsPulled+" AND folder = ?", stream)
}

// Scrub has no trace left of what the import removes, as for what is forgotten.
func (im *Import) Scrub() { im.mustScrub = true }

func (w *writer) dropSourcesWhere(condition string, args ...any) (hadAny bool, err error) {
	sources, err := store.All(w.tx, "SELECT "+sourceColumns+" FROM source WHERE "+condition, (*sourceRow).fields, args...)
	if err != nil {
		return false, err
	}
	for i := range sources {
		if err := w.dropSource(&sources[i]); err != nil {
			return false, err
		}
	}
	return len(sources) > 0, nil
}

// dropIntruders removes what was pulled of a session that has since turned up here as another person's.
func (w *writer) dropIntruders(sessions string) error {
	const person = "(SELECT person FROM contributor WHERE id = %s.contributor_id)"
	_, err := w.dropSourcesWhere(IsPulled+` AND session_id IN (SELECT value FROM json_each(?)) AND EXISTS (SELECT 1 FROM source held
		WHERE held.session_id = source.session_id AND NOT `+IsPulled+" AND "+fmt.Sprintf(person+" <> "+person, "held", "source")+")", sessions)
	return err
}

// replacePulledFiles gives a message that first came from a hub the paths that it has on this machine.
func (w *writer) replacePulledFiles(owner, message int64, m *preparedMessage) error {
	if len(m.touches)+len(m.written) == 0 {
		return nil
	}
	isPulled, err := store.Value[bool](w.tx, "SELECT "+IsPulled+" FROM source WHERE id = ?", owner)
	if err != nil || !isPulled {
		return err
	}
	for _, table := range tablesOfFiles {
		if err := w.tx.Exec("DELETE FROM "+table+" WHERE message_id = ?", message); err != nil {
			return err
		}
	}
	return w.addTouches(message, m.touches)
}

// IgnoreTest returns the test by which indexing tells that a folder is ignored. It is for one goroutine.
func IgnoreTest(tx *store.Tx, cfg *config.Config) (func(dir string) bool, error) {
	ignored, err := loadIgnored(tx, cfg)
	return ignored.has, err
}
