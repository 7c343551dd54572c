package hub

import (
	"maps"
	"slices"

	"lore/internal/index/atlas"
	"lore/internal/index/dismissal"
	"lore/internal/store"
	"lore/internal/upkeep/hub/depot"
)

// What the user has dismissed, merged, forgotten or held back is for their own machines. Another person's
// dismissal would silence a warning here, and their merge could make a private project part of a shared one.

// turned selects the ids that have been dismissed or let back since their turns were counted.
const turned = `SELECT dead_end FROM dismissal WHERE dead_end NOT IN (SELECT id FROM hub_dismissal WHERE turns % 2 = 1)
	UNION ALL SELECT id FROM hub_dismissal WHERE turns % 2 = 1 AND id NOT IN (SELECT dead_end FROM dismissal)`

func addTurns(tx *store.Tx) error {
	return tx.Exec("INSERT INTO hub_dismissal (id, turns) SELECT *, 1 FROM (" + turned + ") WHERE TRUE ON CONFLICT DO UPDATE SET turns = turns + 1")
}

// countTurns writes only if there is something to count.
func countTurns(s *store.Store) error {
	hasTurned, err := readValue(s, func(tx *store.Tx) (bool, error) { return store.Value[bool](tx, "SELECT EXISTS ("+turned+")") })
	if err != nil || !hasTurned {
		return err
	}
	return s.Write(addTurns)
}

func forgottenStreams(tx *store.Tx) (map[int64]bool, error) {
	streams := map[int64]bool{}
	return streams, tx.Each("SELECT agent, session_key FROM tombstone", func(row store.Row) error {
		streams[streamOf(string(row.Bytes(0)), string(row.Bytes(1)))] = true
		return nil
	})
}

func withheldHere(tx *store.Tx, s *Settings) (map[int64]bool, error) {
	streams, err := forgottenStreams(tx)
	for _, held := range s.Held {
		streams[streamOf(held.Agent, held.Session)] = true
	}
	return streams, err
}

// withheldAnywhere returns the streams of the sessions that the user has forgotten or held back on any machine.
func withheldAnywhere(tx *store.Tx, s *Settings) (map[int64]bool, error) {
	streams, err := withheldHere(tx, s)
	if err != nil {
		return nil, err
	}
	elsewhere, err := loadKept(tx, choicesStream)
	if err != nil {
		return nil, err
	}
	for _, k := range elsewhere {
		for _, stream := range k.Choices.Withheld {
			streams[stream] = true
		}
	}
	return streams, nil
}

func (p *plan) addChoices(tx *store.Tx) error {
	withheld, err := withheldHere(tx, p.settings)
	if err != nil {
		return err
	}
	part := &choicesPart{Dismissals: map[string]int64{}, Withheld: slices.Sorted(maps.Keys(withheld))}
	if p.settings.Share.isEmpty() {
		// Even a machine that shares nothing must be able to take the user's history off the hub.
		part.Withheld, err = store.Column[int64](tx, `SELECT DISTINCT stream FROM hub_shelf CROSS JOIN hub_received USING (machine, project)
			WHERE person = ? AND stream IN (SELECT value FROM json_each(?)) ORDER BY 1`, p.settings.Person, store.List(part.Withheld))
	} else {
		err = p.addDismissalsAndMerges(tx, part)
	}
	if err != nil || len(part.Dismissals)+len(part.Merges)+len(part.Withheld) == 0 {
		return err
	}
	return p.addWhole(depot.Project{}, choicesStream, &contents{Choices: part})
}

func (p *plan) addDismissalsAndMerges(tx *store.Tx, part *choicesPart) error {
	choices, err := atlas.StoredChoices(tx)
	if err != nil {
		return err
	}
	isShared := func(side atlas.Side) bool {
		return slices.ContainsFunc(p.inOrder(), func(about *localProject) bool {
			_, isShared := p.sharing(p.settings, about)
			return isShared && (slices.Contains(about.keys, side.Identity) || atlas.HubClone(about.Key, about.Name).Path == side.Folder)
		})
	}
	for _, c := range choices {
		if c = c.ForHub(p.home); c.Action == atlas.Merge && (isShared(c.Side) || isShared(c.Into)) {
			part.Merges = append(part.Merges, c)
		}
	}
	return tx.Each("SELECT id, sum(turns) FROM (SELECT id, turns FROM hub_dismissal UNION ALL SELECT *, 1 FROM ("+turned+")) GROUP BY id", func(row store.Row) error {
		var id string
		var turns int64
		err := row.Scan(&id, &turns)
		part.Dismissals[id] = turns
		return err
	})
}

// takeChoices follows another of the user's machines. Of two counts of turns, the higher has seen more.
func takeChoices(tx *store.Tx, part *choicesPart, userHome string) error {
	if err := addTurns(tx); err != nil {
		return err
	}
	for id, turns := range part.Dismissals {
		isNews, err := tx.Change("INSERT INTO hub_dismissal (id, turns) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET turns = ?2 WHERE turns < ?2", id, turns)
		switch {
		case err != nil || !isNews:
		case turns%2 == 1:
			err = dismissal.Add(tx, id)
		default:
			err = dismissal.Remove(tx, id)
		}
		if err != nil {
			return err
		}
	}
	return atlas.AddMergesFromHub(tx, part.Merges, userHome)
}
