package hub

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/upkeep/hub/depot"
)

// The schema describes the ledger's tables.

// ledgerFact has a hash of the machine id that the ledger was kept under, or 0.
const ledgerFact = "hub_machine"

// startLedger empties it, with all that was pulled, unless it is of this membership. A store that was put
// back from a backup may be of another. With no id, there is to be none.
func (m *Member) startLedger(ctx context.Context, machineID string) error {
	var want int64
	if machineID != "" {
		want = int64(xxhash.Sum64String(machineID) | 1)
	}
	has, err := readValue(m.Store, func(tx *store.Tx) (int64, error) { return tx.Fact(ledgerFact) })
	if err != nil || has == want {
		return err
	}
	return m.Receive(ctx, func(im *ingest.Import) error {
		if _, err := dropShelves(im, func(shelfKey) bool { return true }); err != nil {
			return err
		}
		if err := copyOthersNotes(im, "", nil); err != nil { // of which none is left
			return err
		}
		if err := im.Tx.Exec("DELETE FROM hub_sent"); err != nil {
			return err
		}
		return im.Tx.SetFact(ledgerFact, want)
	})
}

type shelfKey struct{ machine, project string }

func keyOf(s depot.Shelf) shelfKey { return shelfKey{s.Machine.ID, s.Project.Key} }

// unseen is the mark of a shelf that has something yet to be seen to.
const unseen = 0

func loadMarks(tx *store.Tx) (map[shelfKey]int64, error) {
	marks := map[shelfKey]int64{}
	return marks, tx.Each("SELECT machine, project, mark FROM hub_shelf", func(row store.Row) error {
		var key shelfKey
		var mark int64
		err := row.Scan(&key.machine, &key.project, &mark)
		marks[key] = mark
		return err
	})
}

func saveMark(tx *store.Tx, s depot.Shelf, mark int64) error {
	return tx.Exec("INSERT OR REPLACE INTO hub_shelf (machine, project, project_name, person, mark) VALUES (?, ?, ?, ?, ?)",
		s.Machine.ID, s.Project.Key, s.Project.Name, s.Machine.Person, mark)
}

// A streamKey names one of this machine's own streams.
type streamKey struct {
	project string
	stream  int64
}

// A sent is what the ledger says of one of those.
type sent struct {
	number      int64
	isWithdrawn bool
	stamp       int64
}

// astray is the stamp of a stream that the hub is not known to have as it was sent.
const astray = 0

// isOnHub reports whether the hub may have some of the stream's text.
func (s sent) isOnHub() bool { return s.number != 0 && (!s.isWithdrawn || s.stamp == astray) }

// stampOf never returns astray.
func stampOf(hash uint64) int64 { return int64(hash<<1 | 1) }

func loadSent(tx *store.Tx) (map[streamKey]sent, error) {
	all := map[streamKey]sent{}
	return all, tx.Each("SELECT project, stream, number, is_withdrawn, stamp FROM hub_sent", func(row store.Row) error {
		var key streamKey
		var s sent
		err := row.Scan(&key.project, &key.stream, &s.number, &s.isWithdrawn, &s.stamp)
		all[key] = s
		return err
	})
}

func sentContents(tx *store.Tx, key streamKey) ([]byte, error) {
	return store.Value[[]byte](tx, "SELECT contents FROM hub_sent WHERE project = ? AND stream = ?", key.project, key.stream)
}

func saveSent(tx *store.Tx, key streamKey, s sent, contents []byte) error {
	return tx.Exec("INSERT OR REPLACE INTO hub_sent (project, stream, number, is_withdrawn, stamp, contents) VALUES (?, ?, ?, ?, ?, ?)",
		key.project, key.stream, s.number, s.isWithdrawn, s.stamp, contents)
}

// markAstray keeps the contents, which say which notes the hub has had.
func markAstray(tx *store.Tx, key streamKey, s sent) error {
	return tx.Exec(`INSERT INTO hub_sent (project, stream, number, is_withdrawn, stamp) VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT DO UPDATE SET number = ?3, is_withdrawn = ?4, stamp = ?5`, key.project, key.stream, s.number, s.isWithdrawn, astray)
}

// A kept is the last parcel of another machine's notes or choices.
type kept struct {
	project depot.Project
	person  string
	*contents
}

// loadKept returns those of a stream, on any shelf.
func loadKept(tx *store.Tx, stream int64) (all []kept, err error) {
	err = tx.Each(`SELECT project, project_name, person, parcel FROM hub_shelf CROSS JOIN hub_received USING (machine, project)
		WHERE stream = ? AND parcel NOT NULL ORDER BY machine, project`, func(row store.Row) (err error) {
		var k kept
		if err := row.Scan(&k.project.Key, &k.project.Name, &k.person); err != nil {
			return err
		}
		k.contents, err = unseal(row.Bytes(3), stream)
		all = append(all, k)
		return err
	}, stream)
	return all, err
}
