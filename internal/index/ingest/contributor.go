package ingest

import (
	"lore/internal/store"
)

// A Contributor is whose history a source is. The zero value stands for this store's own, since format 1
// knew of no other.
type Contributor struct{ Machine, Person string }

// ownContributor is the row of what was read on this machine.
const ownContributor = 0

func (w *writer) nameOwnContributor() error {
	return w.tx.Exec("UPDATE contributor SET machine = ?, person = ? WHERE id = ?", w.config.Machine(), w.config.Person(), ownContributor)
}

func (w *writer) contributorID(c Contributor) (int64, error) {
	if c == (Contributor{}) {
		return ownContributor, nil
	}
	id, isKnown, err := store.First(w.tx, "SELECT id FROM contributor WHERE machine = ? AND person = ? ORDER BY id LIMIT 1",
		func(id *int64) []any { return []any{id} }, c.Machine, c.Person)
	if err != nil || isKnown {
		return id, err
	}
	return w.tx.Insert("INSERT INTO contributor (machine, person) VALUES (?, ?)", c.Machine, c.Person)
}
