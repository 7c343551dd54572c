package hub

import (
	"slices"

	"lore/internal/answer/session"
	"lore/internal/index/note"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// An Offer is what sharing something would send that the settings do not let go yet.
type Offer struct {
	Place    string            `json:"place"`
	Projects []string          `json:"projects"` // their paths
	Sessions []session.Summary `json:"sessions"`
	Messages int               `json:"messages"`
	Notes    []string          `json:"notes"` // their titles

	// LeftOut counts those sessions' messages that tell of other places, and stay.
	LeftOut  int `json:"messages_left_out"`
	HeldBack int `json:"sessions_held_back"`
	TooEarly int `json:"sessions_before_since"`

	// Withdrawn counts the sessions that are shared, and that a later Since would take back.
	Withdrawn int `json:"sessions_withdrawn"`
}

// Offer says what [Member.SetShared] would let go. It changes nothing.
func (m *Member) Offer(t Target) (*Offer, error) {
	s, err := joined(m.Config)
	if err != nil {
		return nil, err
	}
	return readValue(m.Store, func(tx *store.Tx) (*Offer, error) {
		sharing := redact.NewSharing(m.Config.Home)
		before, err := makePlan(tx, m.Config, s, sharing)
		if err != nil {
			return nil, err
		}
		if err := t.change(tx, before.land, s, true); err != nil {
			return nil, err
		}
		after, err := makePlan(tx, m.Config, s, sharing)
		if err != nil {
			return nil, err
		}
		return offerBetween(tx, before, after)
	})
}

func offerBetween(tx *store.Tx, before, after *plan) (*Offer, error) {
	o := &Offer{
		Place: after.settings.Place, Projects: []string{}, Sessions: []session.Summary{}, Notes: after.notesBeyond(before),
		HeldBack: max(0, after.heldBack-before.heldBack), TooEarly: max(0, after.tooEarly-before.tooEarly),
	}
	wasShared := map[streamKey]bool{}
	for _, s := range before.sessions {
		wasShared[s.key()] = true
	}
	o.Withdrawn = len(wasShared)
	var rows []int64
	for _, s := range after.sessions {
		if wasShared[s.key()] {
			o.Withdrawn--
			continue
		}
		part, leftOut, err := after.cutSession(tx, s, nil)
		if err != nil {
			return nil, err
		}
		o.Messages, o.LeftOut = o.Messages+part.messageCount(), o.LeftOut+leftOut
		if len(part.Transcripts) > 0 {
			rows = append(rows, s.row)
		}
	}
	summaries, err := session.ByRow(tx, rows)
	for _, row := range rows {
		o.Sessions = append(o.Sessions, summaries[row])
		if !slices.Contains(o.Projects, summaries[row].ProjectPath) {
			o.Projects = append(o.Projects, summaries[row].ProjectPath)
		}
	}
	return o, err
}

func (p *plan) notes() (all []note.Exported) {
	for _, w := range p.wholes {
		if w.contents.Notes != nil {
			all = append(all, w.contents.Notes.Notes...)
		}
	}
	return all
}

// notesBeyond returns the titles of the notes that another plan lacks.
func (p *plan) notesBeyond(other *plan) []string {
	titles, isInOther := []string{}, map[string]bool{}
	for _, n := range other.notes() {
		isInOther[n.UUID] = true
	}
	for _, n := range p.notes() {
		if !isInOther[n.UUID] {
			titles = append(titles, n.Title)
		}
	}
	return titles
}
