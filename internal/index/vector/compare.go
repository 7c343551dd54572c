package vector

import (
	"context"
	"runtime"

	"lore/internal/embed"
	"lore/internal/store"
)

// A Comparer tells how alike short texts are, by the model that answers searches. It stores nothing.
type Comparer struct {
	model   *embed.Model
	scale   scale
	vectors map[string][]float32
}

// Comparer fails as a search by meaning would, as with [ErrNoModel].
func (e *Engine) Comparer(tx *store.Tx) (*Comparer, error) {
	set, model, err := e.serving(tx)
	if err != nil {
		return nil, err
	}
	return &Comparer{model: model.Model, scale: set.scale, vectors: map[string][]float32{}}, nil
}

// Read embeds those of some texts that it has not read yet.
func (c *Comparer) Read(texts []string) error {
	var unread []string
	var passages []embed.Passage
	for _, text := range texts {
		if _, isRead := c.vectors[text]; !isRead {
			c.vectors[text] = nil
			unread = append(unread, text)
			passages = append(passages, c.model.Whole(text))
		}
	}
	vectors, err := c.model.Embed(context.Background(), passages, runtime.GOMAXPROCS(0), nil)
	if err != nil {
		return err
	}
	for i, text := range unread {
		c.vectors[text] = vectors[i]
	}
	return nil
}

// Similarity compares two texts, on the scale of [Match]. It is 0 unless both were read.
func (c *Comparer) Similarity(a, b string) float32 {
	first, second := c.vectors[a], c.vectors[b]
	if first == nil || second == nil {
		return 0
	}
	var cosine float32
	for i := range first {
		cosine += first[i] * second[i]
	}
	return c.scale.similarity(cosine)
}

// An Encoder is the model that answers searches, for vectors that are kept somewhere else.
type Encoder struct {
	*embed.Model
	Fingerprint        int64
	Unrelated, Related float32 // its cosines for unrelated texts, and for paraphrases
}

// Encoder fails as [Engine.Comparer] does.
func (e *Engine) Encoder(tx *store.Tx) (*Encoder, error) {
	set, model, err := e.serving(tx)
	if err != nil {
		return nil, err
	}
	return &Encoder{model.Model, set.fingerprint, set.unrelated, set.related}, nil
}
