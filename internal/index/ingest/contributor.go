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

// contributorID never takes what was pulled for this machine's own, though another may have the same name.
func (w *writer) contributorID(c Contributor, isPulled bool) (int64, error) {
	if c == (Contributor{}) {
		return ownContributor, nil
	}
	id, isKnown, err := store.First(w.tx, "SELECT id FROM contributor WHERE machine = ? AND person = ? AND NOT (id = ? AND ?) ORDER BY id LIMIT 1",
		func(id *int64) []any { return []any{id} }, c.Machine, c.Person, ownContributor, isPulled)
	if err != nil || isKnown {
		return id, err
	}
	return w.tx.Insert("INSERT INTO contributor (machine, person) VALUES (?, ?)", c.Machine, c.Person)
}
