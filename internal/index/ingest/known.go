package ingest

import (
	"lore/internal/index/archive"
	"lore/internal/index/atlas"
	"lore/internal/index/derive"
	"lore/internal/store"
)

// known is what the store remembers of the last runs.
type known struct {
	hasSources   bool
	scannedAt    int64
	settings     int64
	projects     int64 // the value of [atlas.DrawnFact]
	tombstones   int64 // the stamps of the file and of the archive that it is in line with
	archive      int64
	watchedRoots int64
	standing     derive.Standing
}

func (k known) isNew() bool { return k.scannedAt == 0 || !k.hasSources }

func (ix *Indexer) readKnown(tx *store.Tx) (k known, err error) {
	for name, value := range map[string]*int64{
		ScannedAt: &k.scannedAt, settingsFact: &k.settings, tombstonesFact: &k.tombstones,
		atlas.DrawnFact: &k.projects, archive.StampFact: &k.archive, watchedRootsFact: &k.watchedRoots,
	} {
		if *value, err = tx.Fact(name); err != nil {
			return k, err
		}
	}
	if k.standing, err = derive.Compare(tx, versionsOf(derivations(ix.Agents))); err != nil {
		return k, err
	}
	k.hasSources, err = store.Value[bool](tx, "SELECT EXISTS (SELECT 1 FROM source)")
	return k, err
}

// isBehindOwnFiles reports whether something in lore's own folder has changed that the store must follow.
func (ix *Indexer) isBehindOwnFiles(k known) bool {
	return k.settings != ix.settingsHash() || ix.isArchiveAhead(k) || k.tombstones != tombstonesStamp(ix.Store) || k.projects != choicesStamp(ix.Store)
}
