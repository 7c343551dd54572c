package web

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"lore/internal/answer/session"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
)

// A page has a window of a thread, so that a session of any length opens at once. Its script asks
// for the next windows as parts.
const (
	usualWindow   = 120
	longestWindow = 1000
)

type sessionPage struct {
	*session.Conversation
	Thread  *shownThread
	Others  []*nested // the subagents that no call started
	Outline outline
	Find    *finding // nil unless something is being looked for
	facts

	HasAsides        bool
	StartURL, EndURL string
}

// A sessionView builds one page, or a part of one.
type sessionView struct {
	*visit
	view       session.View
	markdown   *markup.Renderer
	isUnfolded bool // folded messages come with their bodies
	isNested   map[string]bool
}

// A window is the positions of a thread from one up to, but not including, another.
type window struct{ from, to int }

func (v *visit) session() error {
	// Asides are always sent, folded and hidden, so that showing them moves nothing.
	view := session.View{
		Session: v.request.PathValue("id"), Around: v.Params.Get("around"), Subagent: v.Params.Get("subagent"), All: true, Nested: v.Params.Has("nested"),
	}
	t, err := session.OpenThread(v.tx, view)
	if err != nil {
		return notFound(err)
	}
	s, p := v.newSessionView(t, view), &sessionPage{}
	v.Page, v.Title = p, present.Title(t.Session.Title)
	if v.Params.Has("part") {
		p.Conversation = t.Conversation
		p.Thread, err = s.showPart(t)
		return err
	}
	if p.Find, err = s.find(t); err != nil {
		return err
	}
	if view.Around == "" && !v.Params.Has("from") && p.Find != nil && p.Find.Current > 0 {
		view.Around = p.Find.Keys[p.Find.Current-1]
		if t, err = t.Other(v.tx, view); err != nil {
			return err
		}
	}
	if err := s.fill(p, t, s.window(t)); err != nil {
		return err
	}
	p.StartURL = s.url(t.Subagent)
	p.EndURL = s.url(t.Subagent, "from", strconv.Itoa(max(0, t.Len()-usualWindow))) + "#end"
	return v.follow(t.Session.ID)
}

func (v *visit) newSessionView(t *session.Thread, view session.View) *sessionView {
	view.Session = t.Session.ID
	return &sessionView{visit: v, view: view, markdown: markup.New(nil), isUnfolded: v.IsFile || v.Params.Has("unfold"), isNested: map[string]bool{}}
}

// window returns the one that the URL gives, or else one around the chosen message.
func (s *sessionView) window(t *session.Thread) window {
	from := 0
	if chosen := slices.IndexFunc(t.Entries, t.IsChosen); chosen >= 0 {
		from = max(0, t.Entries[chosen].Position-usualWindow/4)
	}
	from = s.number("from", from, math.MaxInt32-longestWindow)
	if from > t.Len() { // of a transcript that was rewritten since
		from = max(0, t.Len()-usualWindow)
	}
	return window{from, max(from+1, s.number("to", from+usualWindow, from+longestWindow))}
}

// of returns the entries in the window. The asides after the last message go with that.
func (w window) of(t *session.Thread) []session.Entry {
	at := func(position int) int {
		index, _ := slices.BinarySearchFunc(t.Entries, position, func(e session.Entry, position int) int { return cmp.Compare(e.Position, position) })
		return index
	}
	if w.to >= t.Len() {
		return t.Entries[at(w.from):]
	}
	return t.Entries[at(w.from):at(w.to)]
}

// showPart gives a window, or for the part "body" only the chosen message.
func (s *sessionView) showPart(t *session.Thread) (*shownThread, error) {
	if s.Params.Get("part") != "body" {
		return s.showWindow(t, s.window(t))
	}
	chosen := slices.IndexFunc(t.Entries, t.IsChosen)
	if chosen < 0 {
		return nil, notFound(errors.New("no message is named"))
	}
	messages, err := s.showEntries(t, t.Entries[chosen:chosen+1])
	return &shownThread{Messages: messages}, err
}

// fill puts all of a whole page together.
func (s *sessionView) fill(p *sessionPage, t *session.Thread, w window) (err error) {
	p.Conversation = t.Conversation
	p.HasAsides = slices.ContainsFunc(t.Entries, func(e session.Entry) bool { return session.IsAside(e.Type) })
	if p.Thread, err = s.showWindow(t, w); err != nil {
		return err
	}
	if p.Others, err = s.others(t); err != nil {
		return err
	}
	made, err := s.addFacts(p)
	if err != nil {
		return err
	}
	p.Outline, err = s.outline(t, w, made)
	return err
}

// url leads to a thread of this session, shown as this page is.
func (s *sessionView) url(subagent string, pairs ...string) string {
	kept := []string{"subagent", subagent}
	for _, name := range []string{"full", "unfold"} {
		kept = append(kept, name, s.Params.Get(name))
	}
	return s.Link(sessionPath(s.view.Session), append(kept, pairs...)...)
}

// Toggled returns the page's URL with a switch turned over.
func (v *visit) Toggled(name string) string {
	if v.Params.Has(name) {
		return v.Again(name, "")
	}
	return v.Again(name, "1")
}
