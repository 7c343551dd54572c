package vector

import (
	"slices"

	"lore/internal/embed/hub"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/text/language"
	"lore/internal/transcript"
)

// A Choice is the model that embedding would go on with, unless the user asks for another.
type Choice struct {
	Model        hub.Model // of no account if the user named a folder
	HasBegun     bool      // with any model
	IsDownloaded bool      // a search would find a model

	// SuggestsMultilingual is set if the model is the English one, and most prompts are not English.
	SuggestsMultilingual bool
}

// Choose keeps to the model that was used last, if lore can download it. It reads no model.
func (e *Engine) Choose(tx *store.Tx) (Choice, error) {
	sets, err := loadSets(tx)
	if err != nil {
		return Choice{}, err
	}
	c := Choice{Model: e.firstDownloaded(), HasBegun: len(sets) > 0, IsDownloaded: e.IsNamed() || exists(e.current(sets))}
	if c.HasBegun {
		c.Model = hub.Default()
		if sets[0].name == hub.Multilingual().Name() {
			c.Model = hub.Multilingual()
		}
	}
	if !e.IsNamed() && c.Model.Name() == hub.Default().Name() {
		c.SuggestsMultilingual, err = isMostlyNotEnglish(tx)
	}
	return c, err
}

// isMostlyNotEnglish asks for a majority, since the multilingual model is slower, and worse at English.
func isMostlyNotEnglish(tx *store.Tx) (bool, error) {
	const sampleSize, fewest = 300, 3
	prompts, err := listPrompts(tx)
	if err != nil {
		return false, err
	}
	verdicts := map[language.Verdict]int{}
	stride := len(prompts)/sampleSize + 1
	for stretch := range slices.Chunk(prompts, stride) {
		text, err := store.Value[string](tx, "SELECT text FROM whole_message WHERE id = ?", int64(stretch[0]))
		if err != nil {
			return false, err
		}
		if !intent.IsMachineMade(text) {
			verdicts[language.Of(intent.Typed(text))]++
		}
	}
	return verdicts[language.Other] >= max(fewest, verdicts[language.English]), nil
}

// listPrompts returns the ids of the user's own prompts.
func listPrompts(tx *store.Tx) (ids []uint32, err error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, err
	}
	const notTyped = fulltext.InSubagent | fulltext.Automatic | fulltext.Written
	for id := uint32(1); int64(id) <= index.LastID; id++ {
		if _, err := index.Load(id); err != nil {
			return nil, err
		}
		if doc := index.Doc(id); transcript.Type(doc.Type) == transcript.Prompt && doc.Flags&notTyped == 0 {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
