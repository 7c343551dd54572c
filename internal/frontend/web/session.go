package web

import (
	"cmp"
	"context"
	"html/template"
	"io"
	"math"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"

	"lore/internal/answer/cost"
	"lore/internal/answer/graph"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/service"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// pageOfMessages bounds a page, so that a session of any length opens at once.
const pageOfMessages = 120

type sessionsPage struct {
	Choices []choice
	session.Listing
	More string
}

func (v *visit) sessions() (err error) {
	const step, most = 50, 2000
	p, limit := &sessionsPage{}, max(1, v.number("limit", step, most))
	if p.Choices, err = v.historyChoices("All time"); err != nil {
		return err
	}
	p.Listing, err = service.Sessions().From(v.snapshot, top.Limit(limit))
	if err != nil {
		return err
	}
	if len(p.Sessions) < min(p.Total, most) {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	v.Page = p
	return nil
}

type sessionPage struct {
	*session.Conversation
	Thread                  thread
	Others                  []*nested // the subagents that no call on this page started
	Cost                    *cost.Report
	Lineage                 []relative
	Made                    []*graph.Made
	Resume, Brief           string
	EarlierURL, LaterURL    string
	StartURL, EndURL, Whole string
}

type relative struct{ Relation, ID, Title string }

// A thread is messages, as they are shown.
type thread []*shownMessage

type shownMessage struct {
	*session.Message
	Anchor, URL, Speaker, Time, NewDay string
	Body, Output                       template.HTML
	Summary, Outcome                   string
	IsFolded                           bool
	Touched                            []option
	Nested                             *nested
}

// A nested subagent has its thread with it in a file, and on a page fetches it when it is opened.
type nested struct {
	session.Subagent
	URL    string
	Thread thread
}

// A sessionView builds one page.
type sessionView struct {
	*visit
	view      session.View
	markdown  *markup.Renderer
	subagents map[string]session.Subagent // those not yet shown
	anchors   int
}

func (v *visit) session() error {
	view := session.View{Session: v.request.PathValue("id"), Around: v.Params.Get("around"), Subagent: v.Params.Get("subagent"), All: v.Params.Has("full")}
	view.Nested = v.Params.Has("part")
	view.Window = &session.Window{Offset: v.number("from", 0, math.MaxInt32), After: pageOfMessages - 1}
	if view.Around != "" {
		view.Window = &session.Window{Before: pageOfMessages / 4, After: pageOfMessages * 3 / 4}
	}
	return v.showSession(view)
}

// Export writes a session as one file that needs nothing else. With a sharing, it leaves out what is of
// use only on this machine; the caller masks the rest.
func Export(ctx context.Context, w io.Writer, call *service.Call, view session.View, zone *time.Location, sharing *redact.Sharing) error {
	v := &visit{call: call, Zone: zone, IsFile: true}
	v.filter.Zone = zone
	if err := v.read(ctx, func(v *visit) error { return v.showSession(view) }); err != nil {
		return err
	}
	if sharing != nil {
		p := v.Page.(*sessionPage)
		p.Session.HideUserName(sharing)
		p.Resume = ""
	}
	return v.render(w, "session", false)
}

func (v *visit) showSession(view session.View) error {
	c, err := service.Conversation(view).From(v.snapshot, top.Usual)
	if err != nil {
		return notFound(err)
	}
	p := &sessionPage{Conversation: c}
	s := &sessionView{visit: v, view: session.View{Session: c.Session.ID, All: view.All}, markdown: markup.New(nil), subagents: map[string]session.Subagent{}}
	for _, sub := range c.Subagents {
		if sub.ID != c.Subagent && (!sub.Automatic || c.Session.Messages == 0) {
			s.subagents[sub.ID] = sub
		}
	}
	v.Page, v.Title = p, present.Title(c.Session.Title)
	if p.Thread, err = s.thread(c); err != nil {
		return err
	}
	if !v.IsFile {
		s.addPaging(p)
	}
	if v.Params.Has("part") {
		return nil
	}
	if c.Subagent == "" && c.Later == 0 {
		for _, sub := range c.Subagents {
			other, err := s.nest(sub.ID)
			if err != nil {
				return err
			}
			if other != nil {
				p.Others = append(p.Others, other)
			}
		}
	}
	return s.addFacts(p)
}

func (s *sessionView) url(subagent string, pairs ...string) string {
	if s.view.All {
		pairs = append([]string{"full", "1"}, pairs...)
	}
	return s.Link("/session/"+url.PathEscape(s.view.Session), append(pairs, "subagent", subagent)...)
}

func (s *sessionView) addPaging(p *sessionPage) {
	from := func(n int) string { return s.url(p.Subagent, "from", strconv.Itoa(max(0, n))) }
	shown := p.Earlier + len(p.Messages)
	p.EarlierURL, p.LaterURL = from(p.Earlier-pageOfMessages)+"#end", from(shown)
	p.StartURL, p.EndURL = from(0), from(shown+p.Later-pageOfMessages)+"#end"
	toggled := "1"
	if s.view.All {
		toggled = ""
	}
	p.Whole = s.url(p.Subagent, "full", toggled)
}

func (s *sessionView) addFacts(p *sessionPage) (err error) {
	of := p.Session
	if p.Cost, err = cost.Calculate(s.tx, s.in.Only([]int64{of.Row}), s.prices, cost.Model); err != nil {
		return err
	}
	p.Brief = "lore session brief " + shell.Quote(of.ShortID) + " --share"
	restore := ""
	if of.Gone && s.call.IsArchived(of) {
		of.Gone, restore = false, "lore session restore "+shell.Quote(of.ShortID)+" && "
	}
	if r, err := session.Resume(of, s.call.Agents(), runtime.GOOS); err == nil {
		p.Resume = restore + r.Command
	}
	lineage, err := service.Lineage(of.ID).From(s.snapshot, 1)
	if err != nil {
		return err
	}
	p.Made = lineage.Made
	for _, e := range lineage.Edges {
		r := relative{Relation: strings.ReplaceAll(string(e.Relation), "-", " "), ID: e.To}
		if e.To == of.ID {
			r.ID, r.Relation = e.From, cmp.Or(map[transcript.Relation]string{transcript.ForkOf: "forked into", transcript.Continues: "continued in"}[e.Relation], r.Relation)
		}
		for _, other := range lineage.Relatives {
			if other.ID == r.ID {
				r.Title = present.Title(other.Title)
			}
		}
		if e.Relation != graph.SubagentOf && (e.From == of.ID || e.To == of.ID) {
			p.Lineage = append(p.Lineage, r)
		}
	}
	return nil
}
