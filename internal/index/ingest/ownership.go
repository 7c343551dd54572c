package ingest

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/store"
)

// A fork copies its origin's history, so one message or response can be in several
// sources. Its owner is the best claim, and claims are compared on content alone:
// never on file times, or on which was read first.

// A claimant is what is known of a source when claims are compared.
type claimant struct {
	sessionID                int64
	sessionKey, path         string
	isAutomatic, isPulled    bool
	inheritedUntil, ownSince int64
}

type claim struct {
	*claimant
	seq        int64
	inSubagent bool
	isEcho     bool
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func compareClaims(a, b claim) int {
	return cmp.Or(
		falseFirst(a.isPulled, b.isPulled),
		falseFirst(a.isEcho, b.isEcho),
		// A record that the source marks as copied, or that lies before one.
		falseFirst(a.seq < a.inheritedUntil, b.seq < b.inheritedUntil),
		falseFirst(a.inSubagent, b.inSubagent),
		falseFirst(a.inheritedUntil > 0, b.inheritedUntil > 0),
		// With no marks, the origin is taken to be the one that went on first, or
		// that has nothing but the shared part.
		cmp.Compare(a.ownSince, b.ownSince),
		strings.Compare(a.sessionKey, b.sessionKey),
		strings.Compare(a.path, b.path),
		cmp.Compare(a.seq, b.seq),
	)
}

type claimants struct {
	tx   *store.Tx
	byID map[int64]*claimant
}

func (c claimants) get(sourceID int64) (*claimant, error) {
	if known := c.byID[sourceID]; known != nil {
		return known, nil
	}
	found, _, err := store.First(c.tx, `SELECT session_id, key, folder || '/' || name || ' ' || hex(proof), is_automatic, inherited_until, own_since, `+IsPulled+`
		FROM source JOIN session ON session.id = session_id WHERE source.id = ?`,
		func(c *claimant) []any {
			return []any{&c.sessionID, &c.sessionKey, &c.path, &c.isAutomatic, &c.inheritedUntil, &c.ownSince, &c.isPulled}
		}, sourceID)
	c.byID[sourceID] = &found
	return &found, err
}

func (w *writer) updateOwnership() error {
	if err := w.rerank(); err != nil {
		return err
	}
	sources := claimants{w.tx, map[int64]*claimant{}}
	for id := range w.dirty.messages {
		if err := w.assignMessage(id, sources); err != nil {
			return err
		}
	}
	for key := range w.dirty.responses {
		if err := w.assignResponse(key, sources); err != nil {
			return err
		}
	}
	return nil
}

// rerank updates own_since, and contests all that a source shares if its claim changed.
func (w *writer) rerank() error {
	for id := range w.dirty.sources {
		since, err := store.Value[int64](w.tx, `SELECT at FROM message WHERE source_id = ? AND seq >= 0
			AND NOT EXISTS (SELECT 1 FROM message_copy WHERE message_id = message.id) ORDER BY seq LIMIT 1`, id)
		if err != nil {
			return err
		}
		changed, err := w.tx.Change("UPDATE OR FAIL source SET own_since = ?1 WHERE id = ?2 AND own_since <> ?1", since, id)
		if err != nil {
			return err
		}
		// All that a new source shares was contested as it was added.
		if w.dirty.created.has(id) || !changed && !w.dirty.reranked.has(id) {
			continue
		}
		shared, err := store.Column[int64](w.tx, `SELECT message_id FROM message_copy WHERE source_id = ?1 UNION ALL
			SELECT id FROM message WHERE source_id = ?1 AND EXISTS (SELECT 1 FROM message_copy WHERE message_id = message.id)`, id)
		if err != nil {
			return err
		}
		for _, messageID := range shared {
			w.dirty.messages.add(messageID)
		}
		if err := w.contestResponsesOf(id); err != nil {
			return err
		}
	}
	return nil
}

// bestClaim returns the index of the best claim.
func bestClaim(claims []claim) int {
	return slices.Index(claims, slices.MinFunc(claims, compareClaims))
}

// assignMessage gives a message that several sources have to the one with the best claim.
func (w *writer) assignMessage(id int64, sources claimants) error {
	all, err := w.placementsOf(id)
	if err != nil || len(all) == 0 {
		return err
	}
	claims := make([]claim, len(all))
	var current placement
	for i, p := range all {
		source, err := sources.get(p.sourceID)
		if err != nil {
			return err
		}
		claims[i] = claim{claimant: source, seq: p.seq, inSubagent: p.thread != ""}
		if p.owned {
			current = p
		}
	}
	best := bestClaim(claims)
	owner := all[best]
	if !owner.owned {
		if err := w.promote(owner); err != nil {
			return err
		}
		if err := w.insertCopy(current); err != nil {
			return err
		}
	}
	return w.text.Move(id, owner.doc(claims[best].sessionID, claims[best].isAutomatic))
}

// assignResponse counts the fullest record, since a copy may have been taken before
// the last line was written or have had its counts zeroed, and charges it to the owner.
func (w *writer) assignResponse(key int64, sources claimants) error {
	records, err := store.All(w.tx, "SELECT "+responseColumns+" FROM response WHERE key_hash = ?", (*responseRow).fields, key)
	if err != nil || len(records) == 0 {
		return err
	}
	claims := make([]claim, len(records))
	fullest := 0
	for i, r := range records {
		source, err := sources.get(r.sourceID)
		if err != nil {
			return err
		}
		claims[i] = claim{source, r.Seq, r.Thread != "", r.Echo}
		order := cmp.Or(
			falseFirst(source.isPulled, claims[fullest].isPulled),
			falseFirst(records[fullest].Tokens.Exceeds(r.Tokens), r.Tokens.Exceeds(records[fullest].Tokens)),
			compareClaims(claims[i], claims[fullest]),
		)
		if order < 0 {
			fullest = i
		}
	}
	owner := records[bestClaim(claims)].sourceID
	for i := range records {
		assigned := records[i]
		assigned.payerID = 0
		if i == fullest {
			assigned.payerID = owner
		}
		if err := w.replaceResponse(&records[i], assigned); err != nil {
			return err
		}
	}
	return nil
}
