package cursor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

// A record is a line of a transcript, or a message of a store.db.
type record struct {
	Role, Type      string
	Content         blocks
	Message         struct{ Content blocks }
	ProviderOptions struct {
		Cursor struct {
			IsSummary               bool
			HighLevelToolCallResult struct{ IsError bool }
		}
	}
}

type block struct {
	Type, Text, Thinking string
	Name, ToolName       string
	ToolCallID           string
	Input, Args, Result  json.RawMessage
	IsError              bool
}

// blocks may be written as one string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = blocks{{Type: "text", Text: text}}
		return nil
	}
	_ = json.Unmarshal(data, (*[]block)(b)) // a field of another form is left out
	return nil
}

// A conversation gives meaning to records, in order. They have no ids, so a UID counts turns, and
// is the same in a transcript and a store.db.
type conversation struct {
	session, thread string

	Dir     string `json:"dir"`
	Time    int64  `json:"time"` // of the last prompt that had one
	Turn    int    `json:"turn"`
	Replies int    `json:"replies"` // in this turn
	Others  int    `json:"others"`
}

func (c *conversation) read(r *record) (messages []transcript.Message, problem error) {
	switch {
	case r.Role == "system", r.Type == "turn_ended":
		return nil, nil
	case r.Role != "user" && r.Role != "assistant":
		return nil, jsonl.Unknown(cmp.Or(r.Role, r.Type))
	}
	add := func(m transcript.Message) {
		m.Text = strings.TrimSpace(m.Text)
		if m.Text != "" || m.Type == transcript.Tool {
			messages = append(messages, c.place(m))
		}
	}
	for _, b := range append(r.Content, r.Message.Content...) {
		switch b.Type {
		case "text":
			switch {
			case r.ProviderOptions.Cursor.IsSummary:
				add(transcript.Message{Type: transcript.Compaction, Text: "Context compacted"})
				add(transcript.Message{Type: transcript.Summary, Text: b.Text})
			case r.Role == "user":
				injected, typed := c.splitUserText(b.Text)
				add(transcript.Message{Type: transcript.Injected, Text: injected})
				add(transcript.Message{Type: transcript.Prompt, Text: typed})
			default:
				// The mark stands for reasoning that Cursor withheld.
				add(transcript.Message{Type: transcript.Reply, Text: strings.TrimSuffix(strings.TrimSpace(b.Text), "[REDACTED]")})
			}
		case "reasoning", "thinking":
			add(transcript.Message{Type: transcript.Thinking, Text: cmp.Or(b.Text, b.Thinking)})
		case "tool_use", "tool-call":
			call, plan := toolCall(&b)
			add(transcript.Message{Type: transcript.Plan, Text: plan})
			add(call)
		case "image", "file", "redacted-reasoning":
		default:
			problem = jsonl.Unknown(b.Type)
		}
	}
	return messages, problem
}

func (c *conversation) place(m transcript.Message) transcript.Message {
	var within string
	switch m.Type {
	case transcript.Prompt:
		c.Turn, c.Replies, c.Others = c.Turn+1, 0, 0
		if c.thread != "" {
			m.Type = transcript.Task
		}
	case transcript.Reply:
		c.Replies++
		within = "-r" + strconv.Itoa(c.Replies)
	default:
		c.Others++
		within = "-" + strconv.Itoa(c.Others)
	}
	m.UID = fmt.Sprintf("%016x", xxhash.Sum64(fmt.Append(nil, c.session, "/", c.thread, "/", c.Turn, within)))
	m.Position = transcript.Position{Thread: c.thread, Time: c.Time, Dir: c.Dir}
	return m
}

var (
	timestamp     = loose.Pattern(`<timestamp>\w+, ([^<(]+) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)</timestamp>`)
	workspacePath = loose.Pattern(`(?m)^Workspace Path: (.+)$`)
	openingTag    = loose.Pattern(`^\s*<[a-z]+(_[a-z]+)+>|^\s*<rules>`)
)

// splitUserText parts what was typed from the context that the client put around it, and learns
// the time and folder from that.
func (c *conversation) splitUserText(text string) (injected, typed string) {
	injected, typed, isWrapped := strings.Cut(text, "<user_query>")
	if !isWrapped && !openingTag().MatchString(text) && !timestamp().MatchString(text) {
		return "", text
	}
	if end := strings.LastIndex(typed, "</user_query>"); end >= 0 {
		injected, typed = injected+typed[end+len("</user_query>"):], typed[:end]
	}
	if found := workspacePath().FindStringSubmatch(injected); found != nil {
		c.Dir = cmp.Or(c.Dir, strings.TrimSpace(found[1]))
	}
	if found := timestamp().FindStringSubmatch(injected); found != nil {
		offset, _ := time.ParseDuration(found[2] + cmp.Or(found[3], "0") + "h" + cmp.Or(found[4], "0") + "m") // zero if absurd
		for _, layout := range [...]string{"Jan 2, 2006, 3:04 PM", "January 2, 2006, 3:04 PM"} {
			if local, err := time.Parse(layout, found[1]); err == nil {
				c.Time = local.Add(-offset).UnixMilli()
			}
		}
		injected = strings.Replace(injected, found[0], "", 1)
	}
	return injected, typed
}
