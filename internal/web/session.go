package web

import (
	"cmp"
	"html/template"
	"io"
	"math"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"

	"lore/internal/archive"
	"lore/internal/cost"
	"lore/internal/graph"
	"lore/internal/markup"
	"lore/internal/present"
	"lore/internal/scope"
	"lore/internal/session"
	"lore/internal/shell"
	"lore/internal/store"
	"lore/internal/terminal"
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
	if p.Listing, err = session.List(v.tx, v.in, limit); len(p.Sessions) < min(p.Total, most) {
		p.More = v.Again("limit", strconv.Itoa(2*limit))
	}
	v.Page = p
	return err
}

type sessionPage struct {
	*session.Conversation
	Thread                  thread
	Others                  []*nested // the subagents that no call on this page started
	Cost                    *cost.Report
	Lineage                 []relative
	Resume                  string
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
	view.Window = &session.Window{Offset: v.number("from", 0, math.MaxInt32), After: pageOfMessages - 1}
	if view.Around != "" {
		view.Window = &session.Window{Before: pageOfMessages / 4, After: pageOfMessages * 3 / 4}
	}
	return v.showSession(view)
}

// Export writes a session as one file that needs nothing else.
func Export(w io.Writer, host Host, tx *store.Tx, view session.View, zone *time.Location) error {
	v := &visit{Host: host, Zone: zone, IsFile: true}
	in, err := scope.Filter{Zone: zone}.Resolve(tx)
	if err := cmp.Or(err, v.enter(tx, in)); err != nil {
		return err
	}
	if err := v.showSession(view); err != nil {
		return err
	}
	return v.render(w, "session", false)
}

func (v *visit) showSession(view session.View) error {
	c, err := session.Show(v.tx, view)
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
	for _, sub := range c.Subagents {
		if c.Subagent == "" && c.Later == 0 && err == nil {
			var n *nested
			if n, err = s.nest(sub.ID); n != nil {
				p.Others = append(p.Others, n)
			}
		}
	}
	return cmp.Or(err, s.addFacts(p))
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
	p.Whole = s.url(p.Subagent, "full", map[bool]string{false: "1"}[s.view.All])
}

func (s *sessionView) addFacts(p *sessionPage) (err error) {
	of := p.Session
	if p.Cost, err = cost.Calculate(s.tx, s.in.Only([]int64{of.Row}), s.prices, cost.Model); err != nil {
		return err
	}
	restore := ""
	if of.Gone && archive.In(s.Config().StateDir).Has(archive.Key{Agent: of.Agent, Session: of.ID}) {
		of.Gone, restore = false, "lore session restore "+shell.Quote(of.ShortID)+" && "
	}
	if r, err := session.Resume(of, s.Agents(), runtime.GOOS); err == nil {
		p.Resume = restore + r.Command
	}
	lineage, err := graph.FindLineage(s.tx, of.ID, 1)
	if err != nil {
		return err
	}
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

// nest returns nil for a subagent that is shown already, or not stored.
func (s *sessionView) nest(id string) (*nested, error) {
	sub, ok := s.subagents[id]
	if !ok {
		return nil, nil
	}
	delete(s.subagents, id)
	if !s.IsFile {
		return &nested{Subagent: sub, URL: s.url(id)}, nil
	}
	c, err := session.Show(s.tx, session.View{Session: s.view.Session, Subagent: id, All: s.view.All})
	if err != nil {
		return nil, err
	}
	t, err := s.thread(c)
	return &nested{Subagent: sub, Thread: t}, err
}

func (s *sessionView) thread(c *session.Conversation) (t thread, err error) {
	day := s.Day(c.Session.StartedAt)
	for i := 0; i < len(c.Messages) && err == nil; i++ {
		m := &shownMessage{Message: &c.Messages[i], Speaker: present.SpeakerOf(&c.Messages[i], c.Session.Agent), Time: "link"}
		if m.Timestamp != 0 {
			if m.Time = m.Timestamp.In(s.Zone).Format("15:04"); s.Day(m.Timestamp) != day {
				day, m.NewDay = s.Day(m.Timestamp), m.Timestamp.In(s.Zone).Format("Monday 2 January 2006")
			}
		}
		if m.URL = s.url("", "around", m.ID) + "#here"; m.Selected {
			m.Anchor = "here"
		}
		if s.anchors++; s.IsFile {
			m.Anchor = cmp.Or(m.Anchor, "m"+strconv.Itoa(s.anchors))
			m.URL = "#" + m.Anchor
		}
		if t = append(t, m); m.Tool == nil {
			s.showText(m)
		} else {
			s.showCall(m)
			m.Nested, err = s.nest(m.Tool.Spawned)
		}
	}
	return t, err
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return terminal.Truncate(line, 200)
}

func (s *sessionView) showText(m *shownMessage) {
	const longest, folded = 256 << 10, 12 << 10
	text := m.Text
	if len(text) > longest && !m.Selected && !s.IsFile {
		text = strings.ToValidUTF8(text[:longest], "") + "\n… " + terminal.Bytes(int64(len(text)-longest)) + " more at this message's own link"
	}
	m.Summary = firstLine(text)
	m.IsFolded = session.IsAside(m.Type) || m.Type == transcript.Summary || len(text) > folded && m.Role != transcript.Assistant
	if m.Type.IsProse() {
		m.Body = s.markdown.Markdown(text)
	} else {
		m.Body = template.HTML(`<p class="wrapped">` + template.HTMLEscapeString(text) + "</p>")
	}
}

func (s *sessionView) showCall(m *shownMessage) {
	m.Summary, m.Outcome, m.IsFolded = firstLine(cmp.Or(m.Text, m.Tool.Output)), present.Outcome(m.Tool), true
	switch _, rest, hasMore := strings.Cut(m.Text, "\n"); {
	case m.Tool.Action == transcript.Edit || m.Tool.Action == transcript.Write:
		if hasMore {
			m.Body = markup.Code(rest, "diff")
		}
	case m.Tool.Action == transcript.Shell:
		m.Body = markup.Code(m.Text, "sh")
	case hasMore || len(m.Files) == 0 && m.Text != "":
		m.Body = markup.Code(m.Text, "")
	}
	if strings.TrimSpace(m.Tool.Output) != "" {
		m.Output = markup.Code(m.Tool.Output, "")
	}
	for _, file := range m.Files {
		link := option{Label: file}
		if !s.IsFile && m.Tool.Outcome == transcript.Succeeded {
			link.Value = s.Link("/file", "path", file)
		}
		m.Touched = append(m.Touched, link)
	}
	if root := s.Page.(*sessionPage).Session.Dir; root != "" && len(m.Files) > 0 {
		m.Summary = strings.TrimPrefix(m.Summary, root+"/")
	}
}
