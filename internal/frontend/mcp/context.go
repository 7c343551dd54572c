package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/frontend/present"
	"lore/internal/frontend/render"
	"lore/internal/frontend/terminal"
	"lore/internal/index/scope"
	"lore/internal/service"
)

type contextInput struct {
	Session  string `json:"session_id" jsonschema:"or a unique prefix"`
	Message  string `json:"message_id,omitempty" jsonschema:"or a unique prefix; this message is shown whole, others are cut"`
	Before   *int   `json:"before,omitempty" jsonschema:"messages; default 3, at most 50"`
	After    *int   `json:"after,omitempty" jsonschema:"default 5, or 19 without message_id"`
	Offset   int    `json:"offset,omitempty" jsonschema:"without message_id: how many messages to skip"`
	Subagent string `json:"subagent_id,omitempty"`
	Brief    bool   `json:"brief,omitempty" jsonschema:"instead: sum it up, to take it over"`
	paging
}

// clamped returns a parameter within its bounds, or its usual value if it was not given.
func clamped(value *int, usual, least, most int) int {
	if value == nil {
		return usual
	}
	return min(max(*value, least), most)
}

var errNoSession = errors.New("session_id is empty; a search gives ids")

func showSession(ctx context.Context, call *service.Call, view session.View) (*session.Conversation, error) {
	if view.Session == "" {
		return nil, errNoSession
	}
	return ask(ctx, call, service.WholeConversation(view), service.Filter{})
}

func briefSession(ctx context.Context, call *service.Call, in contextInput) (string, error) {
	if in.Session == "" {
		return "", errNoSession
	}
	q, err := filters{}.question(call.Now(), 0)
	if err != nil {
		return "", err
	}
	return textOf(service.Brief(in.Session), (*render.Writer).Brief).quoted(ctx, call, q, in.paging)
}

func contextTool(ctx context.Context, call *service.Call, in contextInput) (string, error) {
	if in.Brief {
		return briefSession(ctx, call, in)
	}
	const most = 50
	window := session.Window{Offset: max(0, in.Offset), After: clamped(in.After, 19, 0, most)}
	if in.Message != "" {
		window.Before, window.After = clamped(in.Before, 3, 0, most), clamped(in.After, 5, 0, most)
	}
	c, err := showSession(ctx, call, session.View{Session: in.Session, Around: in.Message, Subagent: in.Subagent, Window: &window})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString(describeSession(c))
	next := c.Earlier
	for _, m := range c.Messages {
		text.WriteString(describeMessage(m, c.Session.Author))
		text.WriteString(when(m.WhyCut != "", line(present.OnlyEnds(m.WhyCut))))
		if !session.IsAside(m.Type) { // an offset does not count those
			next++
		}
	}
	again := "session_id=" + c.Session.ShortID + when(c.Subagent != "", " subagent_id="+c.Subagent)
	footer := when(c.Earlier > 0, fmt.Sprintf("%s: context %s offset=%d after=%d\n",
		terminal.Count(c.Earlier, "earlier message"), again, max(0, c.Earlier-20), min(c.Earlier, 20)-1))
	if c.Later == 0 {
		return in.quote(text.String(), footer+"No later messages.")
	}
	return in.quote(text.String(), footer+fmt.Sprintf("%s. Next: context %s offset=%d", terminal.Count(c.Later, "later message"), again, next))
}

func describeSession(c *session.Conversation) string {
	s := c.Session
	lines := []string{
		line(terminal.Truncate(s.Title, 200), s.ProjectPath, when(s.Branch != "HEAD", s.Branch)),
		line("session_id="+s.ShortID, s.Agent, s.Byline(), when(c.Subagent != "", "subagent_id="+c.Subagent), when(s.Gone, "gone from disk")),
	}
	for _, link := range c.Links {
		lines = append(lines, line(string(link.Relation)+" "+link.Session))
	}
	for _, sub := range c.Subagents {
		if c.Subagent == "" && c.Earlier == 0 && (!sub.Automatic || s.Messages == 0) {
			lines = append(lines, line("has subagent_id="+sub.ID, sub.Type, terminal.Truncate(sub.Description, 80)))
		}
	}
	return strings.Join(lines, "") + "\n"
}

func describeMessage(m session.Message, author scope.Author) string {
	const proseBytes, toolBytes = 2_000, 400
	cut := func(text string, size int) string {
		if m.Selected {
			return text
		}
		return clip(text, size)
	}
	mark, id := when(m.Selected, "▶ "), when(m.ID != "", "message_id="+present.ShortMessageID(m.ID))
	if r := m.Report; r != nil {
		from, answers := when(r.Subagent != "", "from subagent_id="+r.Subagent), when(r.CallMessageID != "", "answers message_id="+present.ShortMessageID(r.CallMessageID))
		return line(mark+speaker(m.Type, author, ""), dateTime(m.Timestamp), id, from, answers) + indented("  ", cut(m.Text, proseBytes))
	}
	if m.Tool == nil {
		return line(mark+speaker(m.Type, author, ""), dateTime(m.Timestamp), id) + indented("  ", cut(m.Text, proseBytes))
	}
	return line(mark+speaker(m.Type, author, m.Tool.Name), present.Outcome(m.Tool), id,
		when(m.Tool.Spawned != "", "started subagent_id="+m.Tool.Spawned)) +
		indented("  ", cut(m.Text, toolBytes)) + indented("  | ", cut(m.Tool.Output, toolBytes))
}
