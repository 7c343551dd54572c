package render

import (
	"fmt"
	"strings"
	"time"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/service"
	"lore/internal/text/shell"
	"lore/internal/transcript"
)

// Unless it is shown in full, a tool call shows this many lines of its input and of its output.
const toolLines = 4

// sessionFacts are the lines that head a conversation in any format.
func sessionFacts(c *session.Conversation, zone *time.Location) []string {
	s := c.Session
	span := present.DateTime(s.StartedAt, zone)
	if end := present.DateTime(s.EndedAt, zone); end != span {
		span += " to " + strings.TrimPrefix(end, s.StartedAt.In(zone).Format("2006-01-02 "))
	}
	facts := []string{
		joined(s.ProjectPath, when(s.Branch != "HEAD", s.Branch), span, terminal.Count(s.Messages, "message")),
		joined(s.Agent+" session "+s.ID, s.Byline(), when(c.Subagent != "", "subagent "+c.Subagent), when(s.Gone, "gone from disk")),
	}
	for _, link := range c.Links {
		facts = append(facts, strings.ReplaceAll(string(link.Relation), "-", " ")+" "+link.Session)
	}
	if s.Messages == 0 && len(c.Subagents) > 0 {
		facts = append(facts, "only its subagents are stored")
	}
	return facts
}

// Conversation writes a session's messages.
func (w *Writer) Conversation(c *session.Conversation) {
	zone := w.about.Scope.Zone
	w.out.Wrap("", bold(present.Title(c.Session.Title)))
	for _, fact := range sessionFacts(c, zone) {
		w.out.Wrap("", dim(fact))
	}
	if c.Earlier > 0 {
		w.out.Line()
		w.out.Line(dim("… " + terminal.Count(c.Earlier, "earlier message")))
	}
	day := c.Session.StartedAt.In(zone).Format(time.DateOnly)
	for i := range c.Messages {
		m := &c.Messages[i]
		at := m.Timestamp.In(zone)
		stamp := at.Format("15:04")
		if at.Format(time.DateOnly) != day {
			day, stamp = at.Format(time.DateOnly), present.DateTime(m.Timestamp, zone)
		}
		w.out.Line()
		w.showMessage(m, c.Session, stamp, w.options.Full || m.Selected)
		if m.WhyCut != "" {
			w.out.Wrap("  ", dim(present.OnlyEnds(m.WhyCut)))
		} else if m.IsCut && m.Selected {
			w.out.Wrap("  ", dim("… the middle is left out "+w.hint(service.ShowWholeText)))
		}
	}
	if c.Later > 0 {
		w.out.Line()
		w.out.Line(dim("… " + terminal.Count(c.Later, "later message")))
	}
	if c.Subagent == "" && c.Earlier+c.Later == 0 {
		w.showSubagents(c)
	}
}

func (w *Writer) showMessage(m *session.Message, in session.Summary, stamp string, whole bool) {
	name := terminal.S(map[transcript.Role]terminal.Style{
		transcript.User: terminal.Accent, transcript.Assistant: terminal.Bold, transcript.System: terminal.Dim,
	}[m.Role], present.SpeakerOf(m, in))
	header := []terminal.Span{terminal.S(terminal.Match, when(m.Selected, "▶ ")), name}
	if m.Tool != nil && present.Outcome(m.Tool) != "" {
		header = append(header, terminal.S(terminal.Bad, " ("+present.Outcome(m.Tool)+")"))
	}
	subagent := ""
	if m.Tool != nil && m.Tool.Spawned != "" {
		subagent = "subagent " + m.Tool.Spawned
	}
	if m.Report != nil && m.Report.Subagent != "" {
		subagent = "from " + m.Report.Subagent
	}
	w.out.Line(append(header, dim(separator+joined(stamp, present.ShortMessageID(m.ID), subagent, when(m.Inherited, "inherited"))))...)
	if m.Tool == nil {
		const longest = 30_000 // more than anyone types or reads
		text := m.Text
		if !whole && len(text) > longest {
			text = strings.ToValidUTF8(text[:longest], "") + "\n… " + terminal.Bytes(int64(len(text)-longest)) + " more " + w.hint(service.ShowWholeText)
		}
		for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
			w.out.Wrap(when(line != "", "  "), plain(line))
		}
		return
	}
	style := func(string) terminal.Style { return terminal.Plain }
	if m.Tool.Action == transcript.Edit || m.Tool.Action == transcript.Write {
		style = diffStyle
	}
	w.showToolText(m.Text, "  ", whole, style)
	w.showToolText(m.Tool.Output, "  │ ", whole, func(string) terminal.Style { return terminal.Dim })
}

func diffStyle(line string) terminal.Style {
	return map[string]terminal.Style{"+": terminal.Good, "-": terminal.Bad}[line[:min(1, len(line))]]
}

func (w *Writer) showToolText(text, prefix string, whole bool, style func(line string) terminal.Style) {
	text = strings.TrimRight(text, " \r\n")
	if text == "" {
		return
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		switch span := terminal.S(style(line), line); {
		case whole:
			w.out.Line(dim(prefix), span)
		case i < toolLines || len(lines) == toolLines+1:
			w.out.Fit(dim(prefix), span)
		default:
			w.out.Line(dim(prefix + "… " + terminal.Count(len(lines)-i, "more line") + " " + w.hint(service.ShowWholeText)))
			return
		}
	}
}

func (w *Writer) showSubagents(c *session.Conversation) {
	var rows [][]terminal.Span
	for _, s := range c.Subagents {
		if !s.Automatic || c.Session.Messages == 0 {
			rows = append(rows, []terminal.Span{plain(s.ID), plain(s.Type), plain(terminal.Int(s.Messages)), plain(terminal.Truncate(s.Description, 80))})
		}
	}
	if len(rows) > 0 {
		w.out.Line()
		w.out.Table([]terminal.Column{{Title: "Subagent"}, {Title: "Type"}, {Title: "Msgs", Right: true}, {Title: "Task", Elastic: true}}, rows)
		w.out.Line(dim(fmt.Sprintf("Read one with %s session show %s --subagent ID", w.program(), shell.Quote(c.Session.ShortID))))
	}
}
