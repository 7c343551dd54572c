package web

import (
	"cmp"
	"html/template"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/frontend/markup"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/index/activity"
	"lore/internal/text/markdown"
	"lore/internal/transcript"
)

type shownMessage struct {
	*session.Message
	Key, Anchor, URL            string
	Position                    int
	Version                     string // changes when it must be drawn again
	Speaker, Time, When, NewDay string
	Summary, Outcome            string
	IsFolded, IsAside           bool
	Nested                      *nested

	// A folded message has either the URL of these, or these.
	BodyURL      string
	Body, Output template.HTML
	Source       string // of a body that is markdown
	Touched      []option
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return terminal.Truncate(line, 200)
}

// commandLine is how a script begins, without going to the folder that its session is in anyway.
func commandLine(script, dir string) string {
	const mostRead = 1000
	line := strings.Join(strings.Fields(activity.Start(script, mostRead)), " ")
	for _, then := range []string{" && ", "; ", " "} {
		if rest, isThere := strings.CutPrefix(line, "cd "+dir+then); isThere && rest != "" {
			return terminal.Truncate(rest, 200)
		}
	}
	return terminal.Truncate(line, 200)
}

// show fills in what is seen of a message.
func (s *sessionView) show(m *shownMessage, of session.Summary) {
	const longPrompt, longReply = 12 << 10, 256 << 10
	if m.Tool != nil {
		m.Summary, m.Outcome, m.IsFolded = firstLine(cmp.Or(m.Text, m.Tool.Output)), present.Outcome(m.Tool), true
		if m.Tool.Action == transcript.Shell {
			m.Summary = commandLine(m.Text, of.Dir)
		}
		if of.Dir != "" && len(m.Files) > 0 {
			m.Summary = strings.TrimPrefix(m.Summary, of.Dir+"/")
		}
	} else {
		longest := longPrompt
		if m.Role == transcript.Assistant && m.Report == nil {
			longest = longReply
		}
		m.Summary, m.IsFolded = firstLine(m.Text), m.IsAside || m.Type == transcript.Summary || len(m.Text) > longest || m.IsCut
	}
	switch {
	case m.IsFolded && !m.Selected && !s.isUnfolded:
		m.BodyURL = s.url("", "around", m.Key, "part", "body")
	case m.Tool != nil:
		s.showCall(m)
	case m.Role == transcript.Assistant && m.Type != transcript.Task:
		m.Body = s.markdown.Markdown(m.Text)
		if !markdown.IsTooLong(m.Text) { // or the body is its source
			m.Source = m.Text
		}
	default: // nobody types a prompt to see it as markdown, which would eat the _ and \ of its paths
		m.Body = template.HTML(`<p class="wrapped">` + template.HTMLEscapeString(m.Text) + "</p>")
	}
}

// IsOpen reports whether a folded message begins unfolded.
func (m *shownMessage) IsOpen() bool { return m.Selected || m.BodyURL == "" && m.Anchor == "" }

func (s *sessionView) showCall(m *shownMessage) {
	call := m.Tool
	path, rest, hasMore := strings.Cut(m.Text, "\n")
	if len(m.Files) == 1 {
		path = m.Files[0]
	}
	switch {
	case call.Action == transcript.Edit || call.Action == transcript.Write:
		if hasMore {
			m.Body = markup.Diff(rest, path)
		}
	case call.Action == transcript.Shell:
		m.Body = markup.Code(m.Text, "sh")
	case hasMore || len(m.Files) == 0 && m.Text != "":
		m.Body = template.HTML(`<pre class="wrapped">` + template.HTMLEscapeString(m.Text) + "</pre>") // often prose, as a question is
	}
	switch {
	case strings.TrimSpace(call.Output) == "":
	case call.Action == transcript.Read && call.Outcome == transcript.Succeeded:
		m.Output = markup.File(call.Output, path)
	case strings.HasPrefix(call.Output, "diff --git "):
		m.Output = markup.Diff(call.Output, "")
	default:
		m.Output = markup.Code(call.Output, "")
	}
	for _, file := range m.Files {
		link := option{Label: file}
		if !s.IsFile && call.Outcome == transcript.Succeeded {
			link.Value = s.Link("/file", "path", file)
		}
		m.Touched = append(m.Touched, link)
	}
}
