package vault

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"lore/internal/system/safefile"
)

// A hook needs a little of every note, and has no time to read them all. So that little is kept in a
// catalog, and a note is read again only when its size or time has changed.

// CatalogFolder has a catalog for each vault, in lore's folder. It may be deleted at any time.
const CatalogFolder = "vault-catalogs"

func (v *Vault) catalogPath() string {
	return v.inStateDir(fmt.Sprintf("%s/%016x", CatalogFolder, xxhash.Sum64String(v.Root)))
}

// catalogVersion rises whenever the same note would give another card.
const catalogVersion = 1

type catalog struct {
	Version int
	Cards   []card
}

// A card is what the catalog has of a note.
type card struct {
	Path           string
	Size, Modified int64

	Status, SessionID string
	Subsystems        []string
	IsWatched         bool // it may come due, and says when

	note *Note // if it was just read
}

func (c *card) isUnreadable() bool { return c.note != nil && c.note.Err != nil }

// cards returns one for each note of some folders, and keeps the catalog up to date with those.
func (v *Vault) cards(folders ...string) []card {
	stored := v.storedCards()
	byPath := make(map[string]*card, len(stored))
	for i := range stored {
		byPath[stored[i].Path] = &stored[i]
	}
	paths := v.pathsIn(folders)
	cards := make([]card, len(paths))
	onEveryCore(len(paths), func(i int) { cards[i] = v.cardOf(paths[i], byPath[paths[i]]) })
	if slices.Equal(folders, noteFolders()) {
		v.storeCards(cards, len(stored))
	}
	return cards
}

func (v *Vault) cardOf(path string, stored *card) card {
	c := card{Path: path}
	if info, err := os.Stat(v.abs(path)); err == nil {
		c.Size, c.Modified = info.Size(), info.ModTime().UnixNano()
	}
	if stored != nil && stored.Size == c.Size && stored.Modified == c.Modified {
		return *stored
	}
	n := v.Read(path)
	c.note, c.Status, c.SessionID, c.Subsystems = n, n.Status(), n.Name("session_id"), n.Subsystems()
	c.IsWatched = n.mayComeDue() && len(n.List(afterKey))+len(n.List(changedKey))+len(n.List(versionKey)) > 0
	return c
}

// notesOf reads the notes whose cards pass a test.
func (v *Vault) notesOf(cards []card, isWanted func(*card) bool) []*Note {
	var wanted []*card
	for i := range cards {
		if isWanted(&cards[i]) {
			wanted = append(wanted, &cards[i])
		}
	}
	notes := make([]*Note, len(wanted))
	onEveryCore(len(wanted), func(i int) {
		if wanted[i].note == nil {
			wanted[i].note = v.Read(wanted[i].Path)
		}
		notes[i] = wanted[i].note
	})
	return notes
}

func (v *Vault) storedCards() []card {
	v.loadsCatalog.Do(func() {
		var stored catalog
		data, err := os.ReadFile(v.catalogPath())
		if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) == nil && stored.Version == catalogVersion {
			v.catalogued = stored.Cards
		}
	})
	return v.catalogued
}

// storeCards writes the catalog only when that will save more time than it takes, or a note has gone.
func (v *Vault) storeCards(cards []card, had int) {
	const worthWriting = 32 // notes that had to be read
	// Until the file system's clock has ticked, a second change would look like the first.
	settled := time.Now().Add(-2 * time.Second).UnixNano()
	isLeftOut := func(c card) bool { return c.isUnreadable() || c.Modified > settled }
	added := 0
	for _, c := range cards {
		if c.note != nil && !isLeftOut(c) {
			added++
		}
	}
	if added < worthWriting && len(cards) >= had || !exists(v.StateDir) {
		return
	}
	var data bytes.Buffer
	if os.MkdirAll(filepath.Dir(v.catalogPath()), 0o700) == nil && gob.NewEncoder(&data).Encode(catalog{catalogVersion, slices.DeleteFunc(slices.Clone(cards), isLeftOut)}) == nil {
		_ = safefile.ReplaceAs(v.catalogPath(), data.Bytes(), 0o600) // without it, the notes are read again
	}
}
