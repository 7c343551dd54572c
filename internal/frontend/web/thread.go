package web

import (
	"cmp"
	"html/template"
	"strconv"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/transcript"
)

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
	c, err := session.Show(s.tx, session.View{Session: s.view.Session, Subagent: id, All: s.view.All, Nested: true})
	if err != nil {
		return nil, err
	}
	t, err := s.thread(c)
	return &nested{Subagent: sub, Thread: t}, err
}

func (s *sessionView) thread(c *session.Conversation) (t thread, err error) {
	day := s.Day(c.Session.StartedAt)
	for i := range c.Messages {
		m := &shownMessage{Message: &c.Messages[i], Speaker: present.SpeakerOf(&c.Messages[i], c.Session), Time: "link"}
		if m.Timestamp != 0 {
			m.Time = m.Timestamp.In(s.Zone).Format("15:04")
			if s.Day(m.Timestamp) != day {
				day, m.NewDay = s.Day(m.Timestamp), m.Timestamp.In(s.Zone).Format("Monday 2 January 2006")
			}
		}
		m.URL = s.url("", "around", m.ID) + "#here"
		if m.Selected {
			m.Anchor = "here"
		}
		s.anchors++
		if s.IsFile {
			m.Anchor = cmp.Or(m.Anchor, "m"+strconv.Itoa(s.anchors))
			m.URL = "#" + m.Anchor
		}
		t = append(t, m)
		if m.Tool == nil {
			s.showText(m)
			continue
		}
		s.showCall(m)
		m.Nested, err = s.nest(m.Tool.Spawned)
		if err != nil {
			return nil, err
		}
	}
	return t, nil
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
	m.IsFolded = session.IsAside(m.Type) || m.Type == transcript.Summary || len(text) > folded && (m.Role != transcript.Assistant || m.Report != nil)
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
