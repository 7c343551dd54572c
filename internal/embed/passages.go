package embed

import (
	"slices"

	"lore/internal/embed/token"
)

// A long text is cut into passages of about one size, since a vector of many subjects is near
// none of them. They overlap so that no sentence is only ever seen in halves.
const (
	passageTokens  = 128
	passageOverlap = 24
)

// A Passage is a stretch of text, as the model reads it.
type Passage struct {
	Start  int // in the text
	Tokens []int32
}

// passage keeps as much of the text as the model can read.
func (m *Model) passage(prefix, text []token.Token) Passage {
	p := Passage{Tokens: append(make([]int32, 0, min(m.maxTokens, len(prefix)+len(text)+2)), m.tokenizer.start)}
	for _, tokens := range [][]token.Token{prefix, text} {
		for _, piece := range tokens[:min(len(tokens), m.maxTokens-1-len(p.Tokens))] {
			p.Tokens = append(p.Tokens, piece.ID)
		}
	}
	p.Tokens = append(p.Tokens, m.tokenizer.end)
	if len(text) > 0 {
		p.Start = int(text[0].Word)
	}
	return p
}

// Whole returns a text as one passage, cut off where the model stops reading.
func (m *Model) Whole(text string) Passage {
	return m.passage(m.tokenizer.Split(m.passagePrefix), m.tokenizer.Split(text))
}

// Passages covers a text with passages. What the model cannot spell is left out, or any two texts
// with an emoji would be alike.
func (m *Model) Passages(text string) (passages []Passage) {
	prefix, tokens := m.tokenizer.Split(m.passagePrefix), slices.DeleteFunc(m.tokenizer.Split(text), m.tokenizer.IsUnknown)
	most := max(2, min(passageTokens, m.maxTokens-2-len(prefix)))
	overlap := most * passageOverlap / passageTokens
	fresh := max(1, len(tokens)-overlap)
	count := (fresh + most - overlap - 1) / (most - overlap)
	for i := range count {
		if part := tokens[fresh*i/count : min(len(tokens), fresh*(i+1)/count+overlap)]; len(part) > 0 {
			passages = append(passages, m.passage(prefix, part))
		}
	}
	return passages
}

// CanRead reports whether the model can spell all of a word.
func (m *Model) CanRead(word string) bool {
	return !slices.ContainsFunc(m.tokenizer.Split(word), m.tokenizer.IsUnknown)
}

// Knows reports whether the model can spell a word, and has likely seen it.
func (m *Model) Knows(word string) bool { return m.CanRead(word) && m.tokenizer.IsFamiliar(word) }
