package hub

import (
	"context"
	"errors"
	"math"
	"slices"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/index/atlas"
	"lore/internal/index/note"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
	"lore/internal/upkeep/hub/depot"
)

// MostHits is the most that a search of the hub returns.
const MostHits = 100

// Search ranks all that the member may read, on the hub. Of a request it heeds the query, the mode and the limit.
func (m *Member) Search(ctx context.Context, req search.Request, filter scope.Filter) (results *search.Results, err error) {
	s, err := joined(m.Config)
	if err != nil {
		return nil, err
	}
	f := &finder{Member: m, settings: s, parsed: search.Parse(req.Query)}
	q, err := f.query(req, filter)
	if err != nil {
		return nil, err
	}
	results = &search.Results{Hits: []search.Hit{}, Corrections: []search.Correction{}, Mode: search.Keyword}
	if q.Meaning != nil {
		results.Mode = search.Hybrid
	}
	err = m.visit(ctx, s, func(hub depot.Depot) error {
		var canSearch bool
		if f.hub, canSearch = hub.(depot.Searcher); !canSearch {
			return errors.New("a folder cannot search; what this machine follows of it is found without --hub")
		}
		if q.Projects, err = m.keysOnHub(ctx, hub, filter); err != nil {
			return err
		}
		return f.find(ctx, q, min(req.Limit, MostHits), results)
	})
	return results, err
}

type finder struct {
	*Member
	settings *Settings
	hub      depot.Searcher
	parsed   *search.Parsed
}

func (f *finder) query(req search.Request, filter scope.Filter) (q depot.Query, err error) {
	period := scope.Scope{}.During(filter.Period)
	q = depot.Query{Clauses: f.parsed.Clauses(), Person: filter.Person, Machine: filter.Machine, Agent: filter.Agent, From: period.From, To: period.To}
	switch filter.Person {
	case scope.Me:
		q.Person = f.settings.Person
	case scope.Everyone:
		q.Person = ""
	}
	if req.Mode == search.Keyword {
		return q, nil
	}
	encoder, err := f.encoder()
	if err != nil || encoder == nil {
		return q, err
	}
	q.Meaning = &depot.Meaning{Model: encoder.Fingerprint, Unrelated: encoder.Unrelated, Related: encoder.Related}
	q.Meaning.Vector, err = encoder.Query(req.Query)
	return q, err
}

// find asks for a few more than it needs, since some may be forgotten or ignored here, or be on two machines.
func (f *finder) find(ctx context.Context, q depot.Query, limit int, results *search.Results) error {
	q.Limit = 2*limit + 1
	matches, err := f.hub.Search(ctx, q)
	if err != nil {
		return err
	}
	var projects *land
	var forgotten map[int64]bool
	err = f.Store.Read(func(tx *store.Tx) (err error) {
		if projects, err = survey(tx, f.Config); err != nil {
			return err
		}
		forgotten, err = forgottenStreams(tx)
		return err
	})
	if err != nil {
		return err
	}
	isShown := map[int64]bool{}
	for _, match := range matches {
		stream := match.Entry.Stream
		if !match.Shelf.IsSound() || forgotten[stream] || isShown[stream] || projects.ignoresPulled(match.Shelf.Project) {
			continue
		}
		if results.AtLeast = len(results.Hits) == limit; results.AtLeast {
			results.Total++
			break
		}
		sealed, err := f.hub.Get(ctx, match.Shelf, match.Entry)
		if err != nil {
			return err
		}
		// It may have been replaced since it was ranked, or be no parcel at all.
		if c, err := unseal(sealed, stream); err == nil {
			isShown[stream] = c.Session != nil
			f.addHit(results, match, c, projects)
		}
	}
	results.Weak = len(results.Hits) == 0 || !slices.ContainsFunc(matches, isLikely)
	return f.Store.Read(func(tx *store.Tx) error { return markPulled(tx, results.Hits) })
}

// isLikely reports whether a passage has most of what was asked, in its words or in its meaning.
func isLikely(m depot.Match) bool { return m.Share >= 0.5 || m.Similarity >= 0.5 }

func (f *finder) addHit(results *search.Results, match depot.Match, c *contents, projects *land) {
	shelf := match.Shelf
	hit := search.Hit{
		Project: shelf.Project.Name, ProjectPath: atlas.HubClone(shelf.Project.Key, shelf.Project.Name).Path,
		Score: math.Round(1000*match.Score) / 1000, Files: []string{}, OnlyOnHub: shelf.Project.Key,
		Author: scope.Author{
			Person: shelf.Machine.Person, Machine: shelf.Machine.Name,
			IsOther: shelf.Machine.Person != f.settings.Person, IsElsewhere: shelf.Machine.ID != f.settings.MachineID,
		},
	}
	if p := projects.withKey(shelf.Project.Key); p != nil {
		hit.Project, hit.ProjectPath = p.Name, p.path
	}
	switch {
	case c.Session != nil && f.describeSession(&hit, c.Session, match):
	case c.Notes != nil && match.First >= 0 && match.First < len(c.Notes.Notes):
		f.describeNote(&hit, &c.Notes.Notes[match.First].Note)
		results.Notes++
	default:
		return
	}
	results.Hits = append(results.Hits, hit)
	results.Total++
}

func (f *finder) describeNote(hit *search.Hit, n *note.Note) {
	hit.Kind, hit.Title, hit.NoteType, hit.Timestamp, hit.Role = search.KindNote, redact.Text(n.Title), n.Type, scope.Instant(n.CreatedAt), transcript.User
	hit.Excerpt, hit.Highlights, _ = f.parsed.Excerpt(redact.Text(n.Text()))
}

// describeSession opens a hit at the message of its passage that has the most of the query, and at prose
// where that is close. It reports false if the passage has no message.
func (f *finder) describeSession(hit *search.Hit, s *sessionPart, match depot.Match) bool {
	var all []exchange.MessageRow
	for _, t := range s.Transcripts {
		all = append(all, t.Messages...)
	}
	if match.First < 0 || match.Count < 1 || match.First+match.Count > len(all) {
		return false
	}
	hit.Kind, hit.Agent, hit.SessionID, hit.ShortID, hit.Title, hit.Matches = search.KindMessage, s.Agent, s.ID, s.ID, redact.Text(s.Title), 1
	best, at := float32(-1), match.First
	for i := match.First; i < match.First+match.Count; i++ {
		m := modelOf(&all[i])
		for _, text := range m.SearchTexts() {
			excerpt, highlights, weight := f.parsed.Excerpt(redact.Text(text))
			if m.Type.IsProse() && m.Type != transcript.Thinking {
				weight = 2*weight + 0.1
			}
			if weight >= best {
				best, at, hit.Excerpt, hit.Highlights = weight, i, excerpt, highlights
			}
		}
	}
	m := &all[at]
	hit.Type, hit.Tool, hit.Subagent, hit.Timestamp = transcript.TypeNamed(m.Type), m.Tool, m.Thread, m.Time
	hit.Role = hit.Type.Role()
	if m.Seq >= 0 {
		hit.MessageID = m.UID
	}
	for _, earlier := range slices.Backward(all[:at]) {
		if earlier.Type == transcript.Prompt.String() && hit.Role != transcript.User {
			text, _, _ := f.parsed.Excerpt(redact.Text(earlier.Text))
			hit.Question = &request.Quote{Text: text, MessageID: earlier.UID}
			break
		}
	}
	return true
}

// markPulled gives the hits that this store has too the names by which they are opened here.
func markPulled(tx *store.Tx, hits []search.Hit) error {
	for i := range hits {
		hit := &hits[i]
		row, err := store.Value[int64](tx, "SELECT id FROM session WHERE agent = ? AND key = ?", hit.Agent, hit.SessionID)
		if err != nil {
			return err
		}
		found, err := session.ByRow(tx, []int64{row})
		if err != nil {
			return err
		}
		if here, isHere := found[row]; isHere && here.Person == hit.Person {
			hit.OnlyOnHub, hit.ShortID, hit.Title = "", here.ShortID, here.Title
		}
	}
	return nil
}
