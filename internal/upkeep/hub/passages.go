package hub

import (
	"context"
	"runtime"
	"strings"

	"lore/internal/answer/search"
	"lore/internal/embed"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/system/config"
	"lore/internal/text/intent"
	"lore/internal/text/words"
	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
	"lore/internal/upkeep/hub/depot"
)

// A hub that searches is given each parcel's words, by passage. A passage is a turn, or a part of a long
// one, so there are far fewer of them than messages, and a question's words and its answer's are in one.

// A passageMaker gathers one passage.
type passageMaker struct {
	depot.Passage
	indexOf map[string]int // in Terms
	terms   []string

	asked, said string
}

func (p *passageMaker) addText(text string, role transcript.Role) {
	const longestTerm, mostTerms = 200, 4000 // PostgreSQL has limits for both
	if p.indexOf == nil {
		p.indexOf = map[string]int{}
	}
	for word := range words.Split(text) {
		if role != transcript.ToolRole {
			p.Length++
		}
		p.terms = word.Terms(p.terms[:0])
		for _, term := range p.terms {
			if term != "" && len(term) <= longestTerm && len(p.Terms) < mostTerms {
				p.count(term, role)
			}
		}
	}
}

func (p *passageMaker) count(text string, role transcript.Role) {
	i, isKnown := p.indexOf[text]
	if !isKnown {
		i = len(p.Terms)
		p.indexOf[text], p.Terms = i, append(p.Terms, depot.Term{Text: text})
	}
	switch term := &p.Terms[i]; role {
	case transcript.User, transcript.System: // of which only a title is searched
		term.Asked++
	case transcript.Assistant:
		term.Said++
	default:
	}
}

func modelOf(m *exchange.MessageRow) *transcript.Message {
	return &transcript.Message{Type: transcript.TypeNamed(m.Type), Text: m.Text, Call: transcript.Call{Name: m.Tool, Action: m.Action, Output: m.Output}}
}

func (p *passageMaker) addMessage(row *exchange.MessageRow) {
	m := modelOf(row)
	p.Count++
	p.Time = max(p.Time, int64(row.Time))
	for _, text := range m.SearchTexts() {
		p.addText(text, m.Type.Role())
	}
	switch {
	case m.Type.Role() == transcript.User || m.Type == transcript.Task || m.Type == transcript.Title:
		p.asked += m.Text + "\n"
	case m.Type.IsProse() && m.Type != transcript.Thinking && 2*len(m.Text) > len(p.said):
		p.said = m.Text
	}
}

// finish makes the gist of what was asked, and of the last reply that is not far shorter than one before.
func (p *passageMaker) finish() depot.Passage {
	const ofAsked, ofAll, least = 400, 1000, 40
	start := func(text string, most int) string { return strings.ToValidUTF8(text[:min(len(text), most)], "") }
	gist := start(strings.TrimSpace(start(p.asked, ofAsked)+"\n"+intent.Prose(start(p.said, 4*ofAll))), ofAll)
	if len(gist) >= least {
		p.Gist = strings.ReplaceAll(gist, "\x00", "")
	}
	return p.Passage
}

func passagesOf(c *contents) (passages []depot.Passage) {
	add := func(p *passageMaker) {
		if len(p.Terms) > 0 {
			passages = append(passages, p.finish())
		}
	}
	if c.Notes != nil {
		for i, n := range c.Notes.Notes {
			p := &passageMaker{Passage: depot.Passage{First: i, Count: 1, Time: int64(n.CreatedAt)}, asked: n.Title, said: string(n.Body)}
			p.addText(n.Text(), transcript.User)
			add(p)
		}
	}
	if c.Session == nil {
		return passages
	}
	const enoughWords, enoughTerms = 400, 800
	next := 0
	for _, t := range c.Session.Transcripts {
		p := &passageMaker{Passage: depot.Passage{First: next, Agent: c.Session.Agent}}
		for i := 0; i < len(t.Messages) && !t.IsAutomatic; i++ {
			m := &t.Messages[i]
			if startsTurn := m.Type == transcript.Prompt.String() && p.said != ""; startsTurn || p.Length >= enoughWords || len(p.Terms) >= enoughTerms {
				add(p)
				p = &passageMaker{Passage: depot.Passage{First: next + i, Agent: c.Session.Agent}}
			}
			p.addMessage(m)
		}
		add(p)
		next += len(t.Messages)
	}
	return passages
}

// encoder returns the model that answers searches here, or nil if there is none that a hub takes.
func (m *Member) encoder() (*vector.Encoder, error) {
	if m.Vectors == nil {
		return nil, nil
	}
	encoder, err := readValue(m.Store, func(tx *store.Tx) (*vector.Encoder, error) { return m.Vectors.Encoder(tx) })
	if search.IsUnavailable(err) || err == nil && encoder.Size() != depot.VectorSize {
		return nil, nil
	}
	return encoder, err
}

// embed gives the machine's passages on the hub their vectors. It follows the push, since it takes far longer.
func (s *syncer) embed(ctx context.Context) error {
	hub, isSearched := s.depot.(depot.Searcher)
	if !isSearched || s.Vectors == nil || !s.Config.IsOn(config.Embedding) || !s.Vectors.HasModel() {
		return nil
	}
	for {
		const batch = 64
		gists, err := hub.Unembedded(ctx, batch)
		if err != nil || len(gists) == 0 {
			return err
		}
		encoder, err := s.encoder()
		if err != nil || encoder == nil {
			return err
		}
		passages := make([]embed.Passage, len(gists))
		for i, gist := range gists {
			passages[i] = encoder.Whole(gist.Text)
		}
		vectors, err := encoder.Embed(ctx, passages, runtime.GOMAXPROCS(0), nil)
		if err != nil {
			return err
		}
		for i := range gists {
			gists[i].Vector = vectors[i]
		}
		if err := hub.AddVectors(ctx, encoder.Fingerprint, gists); err != nil {
			return err
		}
		s.report.Embedded += len(gists)
	}
}
