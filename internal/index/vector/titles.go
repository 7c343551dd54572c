package vector

import (
	"context"
	"slices"

	"lore/internal/embed"
	"lore/internal/store"
)

// A session's title says what all of it is about. Most titles are derived, and so are no document of the
// index. Their vectors have no link, and are found by the hash of the text.

// OfTitle returns the match of a session's title, if that has a vector.
func (s *Scan) OfTitle(tx *store.Tx, title string) (Match, bool, error) {
	id, err := store.Value[int](tx, findText, s.set.id, hashOf(title))
	if err != nil || id >= len(s.nearest) {
		return Match{}, false, err
	}
	return s.nearest[id], s.nearest[id].isSet, nil
}

// A title is one that some session has, with its number in a set, or 0.
type title struct {
	text string
	id   uint32
}

// titles returns those of all sessions, the latest first.
func (s *set) titles(tx *store.Tx) ([]title, error) {
	texts, err := store.Column[string](tx, "SELECT title FROM session WHERE title <> '' GROUP BY title ORDER BY max(ended_at) DESC")
	if err != nil {
		return nil, err
	}
	titles := make([]title, len(texts))
	for i, text := range texts {
		id, err := store.Value[uint32](tx, findText, s.id, hashOf(text))
		if err != nil {
			return nil, err
		}
		titles[i] = title{text, id}
	}
	return titles, nil
}

func (f *filler) pendingTitles() (pending []string, err error) {
	err = f.store.Read(func(tx *store.Tx) error {
		titles, err := f.set.titles(tx)
		for _, t := range titles {
			if t.id == 0 {
				pending = append(pending, t.text)
			}
		}
		return err
	})
	return pending, err
}

func (f *filler) embedTitles(ctx context.Context, titles []string) error {
	if len(titles) == 0 {
		return nil
	}
	var passages []embed.Passage
	starts := []int{0} // of each title's passages
	for _, text := range titles {
		// A message may have the same text, and will then share these.
		passages = append(passages, f.model.Passages(text)...)
		starts = append(starts, len(passages))
	}
	vectors, err := f.model.Embed(ctx, passages, f.cores, f.waitForScans)
	if err != nil {
		return err
	}
	return f.store.Write(func(tx *store.Tx) error {
		current, err := store.Column[string](tx, "SELECT title FROM session")
		if err != nil {
			return err
		}
		var b batch
		for i, text := range titles {
			// What was forgotten meanwhile must leave no vector.
			if !slices.Contains(current, text) {
				continue
			}
			id, err := store.Value[uint32](tx, "INSERT INTO vector_text (set_id, hash) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id", f.set.id, hashOf(text))
			if err != nil {
				return err
			}
			for at := starts[i]; id != 0 && at < starts[i+1]; at++ {
				b.addPassage(&f.set, id, passages[at].Start, vectors[at])
			}
		}
		return b.save(tx, &f.set)
	})
}
