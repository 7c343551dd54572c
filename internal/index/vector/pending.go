package vector

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/embed/hub"
	"lore/internal/index/document"
	"lore/internal/index/fulltext"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/transcript"
)

// longestText is how much of a text is embedded: half a minute's work, and all of any note.
const longestText = 1 << 20

// IsEmbeddable says which documents get vectors. Notes and the like count as prompts.
func IsEmbeddable(doc fulltext.Doc) bool {
	switch transcript.Type(doc.Type) {
	case transcript.Prompt, transcript.Answer, transcript.Command, transcript.Reply, transcript.Plan, transcript.Title, transcript.Report:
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

// An inventory says which documents a set has vectors for, and which it lacks.
type inventory struct {
	pending        []pendingDoc
	lastID         int64
	embedded, dead int
	messages       int // of those embedded

	pendingBytes, embeddedBytes int64
	latest                      int64 // the time of the last message
}

func (s *set) inventory(tx *store.Tx, index *fulltext.Reader) (c inventory, err error) {
	texts, err := s.texts(tx, index)
	if err != nil {
		return c, err
	}
	c.lastID = index.LastID
	for id := uint32(1); int(id) < len(texts); id++ {
		if _, err := index.Load(id); err != nil {
			return c, err
		}
		doc, hasText := index.Doc(id), texts[id] != 0
		if IsEmbeddable(doc) && isMessage(doc) {
			c.latest = max(c.latest, doc.Time)
		}
		switch {
		case !IsEmbeddable(doc) && hasText:
			c.dead++
		case !IsEmbeddable(doc):
		case !hasText:
			c.pending = append(c.pending, pendingDoc{doc, id})
			c.pendingBytes += int64(doc.Size)
		case isMessage(doc):
			c.messages++
			fallthrough
		default:
			c.embedded++
			c.embeddedBytes += int64(doc.Size)
		}
	}
	return c, nil
}

func (s *set) readInventory(tx *store.Tx) (inventory, error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return inventory{}, err
	}
	return s.inventory(tx, index)
}

// Relink gives documents the vectors that are stored for their texts, which takes no model.
// A document that is read again has a new document id, and so has lost its link.
func Relink(tx *store.Tx, index *fulltext.Reader) error {
	sets, err := loadSets(tx)
	if err != nil {
		return err
	}
	for i := range sets {
		if err := sets[i].relink(tx, index); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) relink(tx *store.Tx, index *fulltext.Reader) error {
	c, err := s.inventory(tx, index)
	if err != nil || c.dead == 0 {
		return err
	}
	var b batch
	for _, d := range c.pending {
		text, err := d.text(tx)
		if err != nil {
			return err
		}
		id, err := store.Value[uint32](tx, findText, s.id, hashOf(text))
		if err != nil {
			return err
		}
		if id != 0 {
			b.addLink(d.id, id)
		}
	}
	return b.save(tx, s)
}

const findText = "SELECT id FROM vector_text WHERE set_id = ? AND hash = ?"

func hashOf(text string) int64 { return int64(xxhash.Sum64String(text)) }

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
		text, err = store.Value[string](tx, "SELECT substr(text, 1, ?) FROM whole_message WHERE id = ?", longestText, int64(d.id))
	}
	return strings.ToValidUTF8(text[:min(len(text), longestText)], "?"), err
}

// Coverage says how much is embedded with the model used last.
type Coverage struct {
	Model            string `json:"embedding_model,omitempty"`
	ModelIsGone      bool   `json:"embedding_model_gone,omitempty"`
	EmbeddedMessages int    `json:"embedded_messages"`
	Pending          int    `json:"awaiting_embedding"`       // messages, notes and the like
	Percent          int    `json:"embedded_percent"`         // of the text; 100 only if nothing is pending
	Hint             string `json:"embedding_hint,omitempty"` // how to get search by meaning, if embedding has not begun
}

// ReadCoverage returns the store's coverage.
func ReadCoverage(tx *store.Tx) (Coverage, error) {
	sets, err := loadSets(tx)
	if err != nil {
		return Coverage{}, err
	}
	if len(sets) == 0 {
		const megabyte = 1e6
		return Coverage{Hint: fmt.Sprintf("lore embed adds search by meaning, with a model of %.0f MB", float64(hub.Default().Size())/megabyte)}, nil
	}
	c, err := sets[0].readInventory(tx)
	return Coverage{
		Model: sets[0].name, ModelIsGone: !exists(sets[0].dir), EmbeddedMessages: c.messages, Pending: len(c.pending), Percent: c.percentEmbedded(),
	}, err
}

// percentEmbedded goes by bytes, as the time does. The short texts come first, so a count would flatter.
func (c inventory) percentEmbedded() int {
	if len(c.pending) == 0 {
		return 100
	}
	return int(min(99, 100*c.embeddedBytes/max(1, c.embeddedBytes+c.pendingBytes)))
}

// IsBehind reports whether embedding has begun, and could go on: there is a model, and documents
// have come since it was last complete. It reads no model.
func (e *Engine) IsBehind(tx *store.Tx) (bool, error) {
	sets, err := loadSets(tx)
	if err != nil || len(sets) == 0 || !exists(e.current(sets)) {
		return false, err
	}
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return false, err
	}
	return sets[0].doneThrough < index.LastID || e.current(sets) != sets[0].dir, nil
}
