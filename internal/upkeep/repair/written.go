package repair

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"lore/internal/index/dismissal"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/store/carve"
)

// The shapes of the rows that only the user could write again, as the schema has them. A migration
// that changes one of these tables must add its new shape.
const (
	noteShape        = "nttttttiiittt"
	tombstoneShape   = "ttttiit"
	dismissalShape   = "t"
	noteHistoryShape = "tit"
)

func salvageWritten(path string, fresh *store.Store) error {
	notes := map[string]note.Note{}
	histories := map[string]note.Deletion{}
	var tombstones, dismissals []carve.Row
	err := carve.Each(path, store.PageSize, func(row carve.Row) {
		const uuidLength, deadEndLength = 36, 8
		v := row.Values
		switch row.Shape() {
		case noteShape:
			if n := noteOf(row); len(n.UUID) == uuidLength && n.UpdatedAt >= notes[n.UUID].UpdatedAt {
				notes[n.UUID] = n
			}
		case noteHistoryShape:
			history := note.Deletion{UUID: v[0].Text, DeletedAt: note.Time(v[1].Integer)}
			if len(history.UUID) == uuidLength && json.Unmarshal([]byte(v[2].Text), &history.History) == nil && history.History.IsWhole() {
				histories[history.UUID] = history
			}
		case tombstoneShape:
			if strings.HasPrefix(v[6].Text, "[") && json.Valid([]byte(v[6].Text)) {
				tombstones = append(tombstones, row)
			}
		case dismissalShape:
			if len(v[0].Text) == deadEndLength {
				dismissals = append(dismissals, row)
			}
		}
	})
	if err != nil {
		return err
	}
	if err := salvageNotes(fresh, notes, histories); err != nil {
		return err
	}
	return fresh.Write(func(tx *store.Tx) error {
		for _, row := range tombstones {
			v := row.Values
			err := tx.Exec("INSERT OR IGNORE INTO tombstone (agent, session_key, project, dir, started_at, ended_at, captions) VALUES (?, ?, ?, ?, ?, ?, ?)",
				v[0].Text, v[1].Text, v[2].Text, v[3].Text, v[4].Integer, v[5].Integer, v[6].Text)
			if err != nil {
				return err
			}
		}
		for _, row := range dismissals {
			if err := dismissal.Add(tx, row.Values[0].Text); err != nil {
				return err
			}
		}
		return tx.SetFact(unfinished, 1)
	})
}

func salvageNotes(fresh *store.Store, notes map[string]note.Note, histories map[string]note.Deletion) error {
	var kept []note.Exported
	for _, n := range slices.SortedFunc(maps.Values(notes), func(a, b note.Note) int { return cmp.Compare(a.ID, b.ID) }) {
		kept = append(kept, note.Exported{Note: n, History: histories[n.UUID].History})
	}
	deletions := slices.DeleteFunc(slices.Collect(maps.Values(histories)), func(d note.Deletion) bool { return d.DeletedAt == 0 })
	return note.Edit(fresh, func(book *note.Book) error { return book.Merge(kept, deletions, &note.Tally{}) })
}

func noteOf(row carve.Row) note.Note {
	text := func(i int) string {
		return strings.ToValidUTF8(strings.ReplaceAll(row.Values[i].Text, "\x00", ""), "\uFFFD")
	}
	return note.Note{
		ID: row.ID, UUID: text(1), ProjectName: note.Optional(text(2)), ProjectPath: note.Optional(text(3)), SessionID: note.Optional(text(4)), FilePath: note.Optional(text(5)),
		Type: text(6), CreatedAt: note.Time(row.Values[7].Integer), UpdatedAt: note.Time(row.Values[8].Integer), Title: text(10), Tags: note.Optional(text(11)), Body: note.Optional(text(12)),
	}
}
