package web

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"lore/internal/answer/session"
)

// A finding is the messages of a session that have some text, or that a search found.
type finding struct {
	Keys    []string // the main thread's first
	Current int      // counts from 1; 0 if the chosen message is none of them
	Words   []string // what to highlight
	Cut     int      // how many other calls could be searched only at their ends

	// IsSearch says that they are a search's, whose words stand alone. A text is found within words too.
	IsSearch             bool
	PreviousURL, NextURL string
}

// A matcher returns those of a thread's entries that match.
type matcher func(*session.Thread) ([]session.Entry, error)

// find returns nil if the URL asks for nothing to be found.
func (s *sessionView) find(t *session.Thread) (f *finding, err error) {
	f = &finding{}
	var match matcher
	switch text := s.Params.Get("find"); {
	case strings.TrimSpace(text) != "":
		f.Words, match = []string{text}, s.textMatcher(text, f)
	case strings.TrimSpace(s.Params.Get("q")) != "":
		f.IsSearch = true
		if match, err = s.searchMatcher(t.Session, f); err != nil {
			return nil, err
		}
	default:
		return nil, nil
	}
	near := s.number("near", 0, math.MaxInt32)
	threads := []string{""}
	for _, sub := range t.Subagents {
		threads = append(threads, sub.ID)
	}
	seen := map[int64]bool{} // a subagent's file may replay its caller's messages
	for _, id := range threads {
		thread := t
		if id != t.Subagent {
			if thread, err = t.Other(s.tx, session.View{Subagent: id, All: true}); err != nil {
				return nil, err
			}
		}
		entries, err := match(thread)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if seen[e.Row] {
				continue
			}
			seen[e.Row], f.Keys = true, append(f.Keys, e.Key())
			isNext := s.view.Around == "" && f.Current == 0 && thread == t && e.Position >= near
			if isNext || t.IsChosen(e) {
				f.Current = len(f.Keys)
			}
		}
	}
	if count := len(f.Keys); count > 0 {
		if s.view.Around == "" {
			f.Current = max(1, f.Current)
		}
		urlOf := func(index int) string {
			return s.Again("around", f.Keys[index%count], "from", "", "to", "", "near", "", "subagent", "") + "#here"
		}
		f.PreviousURL, f.NextURL = urlOf(max(1, f.Current)-2+count), urlOf(f.Current)
	}
	return f, nil
}

// textMatcher looks in the whole of each message that is shown, whatever the case.
func (s *sessionView) textMatcher(wanted string, f *finding) matcher {
	const batch = 2000 // bounds the text in memory
	wanted = strings.ToLower(wanted)
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), wanted) }
	return func(t *session.Thread) (found []session.Entry, err error) {
		shown := slices.DeleteFunc(slices.Clone(t.Entries), func(e session.Entry) bool { return session.IsAside(e.Type) && !s.Params.Has("full") })
		for entries := range slices.Chunk(shown, batch) {
			messages, err := t.Load(s.tx, entries)
			if err != nil {
				return nil, err
			}
			if err := s.complete(messages); err != nil {
				return nil, err
			}
			for i, m := range messages {
				if has(m.Text) || m.Tool != nil && (has(m.Tool.Output) || has(m.Tool.Options)) {
					found = append(found, entries[i])
				} else if m.IsCut && m.Tool != nil {
					f.Cut++
				}
			}
		}
		return found, nil
	}
}

// searchMatcher repeats the search that led here, so that it has as many matches as that promised. It
// gathers the forms that the query's words have in them.
func (s *sessionView) searchMatcher(of session.Summary, f *finding) (matcher, error) {
	const mostRead = 150
	matches, err := s.snapshot.MatchesIn(of.Row, s.searchRequest())
	if err != nil {
		return nil, err
	}
	words, read := map[string]bool{}, 0
	return func(t *session.Thread) ([]session.Entry, error) {
		found := slices.DeleteFunc(slices.Clone(t.Entries), func(e session.Entry) bool { return !matches.Rows[e.Row] })
		for _, e := range found {
			if read++; read > mostRead && !t.IsChosen(e) {
				continue
			}
			m, err := session.LoadMessage(s.tx, e.Row)
			if err != nil {
				return nil, err
			}
			if m.Tool != nil {
				m.Text += "\n" + m.Tool.Output
			}
			for _, word := range matches.Words(m.Text) {
				words[strings.ToLower(word)] = true
			}
		}
		f.Words = slices.Sorted(maps.Keys(words))
		return found, nil
	}, nil
}

// JSON is for the script, which steps through the matches and highlights them.
func (f *finding) JSON() (string, error) {
	encoded, err := json.Marshal(struct {
		Keys     []string `json:"keys,omitempty"`
		Words    []string `json:"words,omitempty"`
		Current  int      `json:"current"`
		IsSearch bool     `json:"isSearch"`
	}{f.Keys, f.Words, f.Current, f.IsSearch})
	return string(encoded), err
}
