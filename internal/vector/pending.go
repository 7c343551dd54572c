package vector

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/document"
	"lore/internal/fulltext"
	"lore/internal/note"
	"lore/internal/store"
	"lore/internal/transcript"
)

// longestText is how much of a text is embedded: half a minute's work, and all of any note.
const longestText = 1 << 20

// isEmbedded says which documents get vectors. Notes and the like count as prompts.
func isEmbedded(doc fulltext.Doc) bool {
	switch transcript.Type(doc.Type) {
	case transcript.Prompt, transcript.Answer, transcript.Reply, transcript.Plan, transcript.Title:
		return true
	}
	return false
}

func isMessage(doc fulltext.Doc) bool {
	return doc.Flags&fulltext.Written == 0 && transcript.Type(doc.Type) != transcript.Title
}

type pendingDoc struct {
	fulltext.Doc
	id uint32
}

// A census is how far a set has got.
type census struct {
	pending        []pendingDoc // newest first
	lastID         int64
	embedded, dead int
	messages       int // of those embedded
}

func (s *set) census(tx *store.Tx) (c census, err error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return c, err
	}
	texts, err := s.texts(tx, index)
	if c.lastID = index.LastID; err != nil {
		return c, err
	}
	for id := uint32(1); int(id) < len(texts); id++ {
		if _, err := index.Load(id); err != nil {
			return c, err
		}
		switch doc, hasText := index.Doc(id), texts[id] != 0; {
		case !isEmbedded(doc) && hasText:
			c.dead++
		case !isEmbedded(doc):
		case !hasText:
			c.pending = append(c.pending, pendingDoc{doc, id})
		case isMessage(doc):
			c.messages++
			fallthrough
		default:
			c.embedded++
		}
	}
	slices.SortFunc(c.pending, func(a, b pendingDoc) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(b.id, a.id)) })
	return c, nil
}

// text is empty for a document that has been deleted.
func (d pendingDoc) text(tx *store.Tx) (text string, err error) {
	switch {
	case d.Flags&(fulltext.InVault|fulltext.InTome) != 0:
		var found document.Document
		found, err = document.Get(tx, d.id)
		text = found.Text
	case d.Flags&fulltext.Written != 0:
		var found note.Note
		found, err = note.OfDoc(tx, d.id)
		text = found.Text()
	default:
		text, err = store.Value[string](tx, "SELECT substr(text, 1, ?) FROM message WHERE id = ?", longestText, int64(d.id))
	}
	return strings.ToValidUTF8(text[:min(len(text), longestText)], "?"), err
}

// Coverage says how much is embedded with the model used last.
type Coverage struct {
	Model            string `json:"embedding_model,omitempty"`
	EmbeddedMessages int    `json:"embedded_messages"`
	Pending          int    `json:"awaiting_embedding"` // messages, notes and the like
}

// ReadCoverage returns the store's coverage.
func ReadCoverage(tx *store.Tx) (Coverage, error) {
	sets, err := loadSets(tx)
	if err != nil || len(sets) == 0 {
		return Coverage{}, err
	}
	c, err := sets[0].census(tx)
	return Coverage{sets[0].name, c.messages, len(c.pending)}, err
}

// IsBehind reports whether embedding has begun, and could go on: there is a model, and documents
// have come since it was last complete. It reads no model.
func (e *Engine) IsBehind(tx *store.Tx) (bool, error) {
	sets, err := loadSets(tx)
	if err != nil || len(sets) == 0 || !exists(e.current(sets)) {
		return false, err
	}
	index, err := fulltext.NewReader(tx)
	return err == nil && (sets[0].doneThrough < index.LastID || e.current(sets) != sets[0].dir), err
}
