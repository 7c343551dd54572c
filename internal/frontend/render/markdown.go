package render

import (
	"fmt"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/terminal"
	"lore/internal/text/markdown"
	"lore/internal/transcript"
)

// Markdown writes a session's messages as a document. It keeps the formatting of prose, which is
// markdown already, and fences a tool's text.
func (w *Writer) Markdown(c *session.Conversation) {
	zone := w.about.Scope.Zone
	block := func(text string) { fmt.Fprint(w.out, text, "\n\n") }
	block("# " + markdown.Line(present.Title(c.Session.Title)))
	block("- " + strings.Join(collect(sessionFacts(c, zone), markdown.Line), "\n- "))
	if c.Earlier > 0 {
		block("*… " + terminal.Count(c.Earlier, "earlier message") + "*")
	}
	for i := range c.Messages {
		m := &c.Messages[i]
		name, at := markdown.Line(present.SpeakerOf(m, c.Session)), present.DateTime(m.Timestamp, zone)
		switch {
		case m.Tool != nil:
			block(joined("**"+name+"**", present.Outcome(m.Tool)))
			language := map[transcript.Action]string{transcript.Shell: "sh", transcript.Edit: "diff", transcript.Write: "diff"}[m.Tool.Action]
			if m.Text != "" {
				block(markdown.Block(m.Text, language))
			}
			if m.Tool.Output != "" {
				block(markdown.Block(m.Tool.Output, ""))
			}
		case m.Type.IsProse():
			block("## " + joined(name, at))
			block(markdown.Prose(m.Text))
		case w.options.Full && strings.Contains(m.Text, "\n"):
			block("**" + name + "**")
			block(markdown.Block(m.Text, ""))
		default:
			block("> *" + markdown.Line(m.Text) + "*")
		}
		if m.WhyCut != "" {
			block("*" + present.OnlyEnds(m.WhyCut) + "*")
		}
	}
	if c.Later > 0 {
		block("*… " + terminal.Count(c.Later, "later message") + "*")
	}
}
