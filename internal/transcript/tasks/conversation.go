package tasks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

type message struct {
	Role, Type, Model string
	Content           blocks.Content
	Time              loose.Time `json:"ts"` // Cline's have none
	ModelInfo         modelInfo

	IsSummary, IsTruncationMarker bool
}

type task struct {
	*snapshot.Draft
	id       string
	item     item
	requests []request

	start transcript.Position
	model string
	turns []turn

	// written has the ids of the last reply's calls that were written as XML. Their results come as text.
	written []string
}

var (
	dirInDetails   = loose.Pattern(`# Current (?:Working|Workspace) Directory \((.+?)\) Files`)
	modelInDetails = loose.Pattern(`<model>([^<]+)</model>`)
)

func (t *task) begin(conversation []byte) {
	t.Batch.Session, t.Batch.Dir = t.id, t.item.dir()
	if found := dirInDetails().FindSubmatch(conversation); found != nil {
		t.Batch.Dir = cmp.Or(loose.Decode[string]([]byte(`"`+string(found[1])+`"`)), t.Batch.Dir)
	}
	t.At.Dir = t.Batch.Dir
	t.At.Time = int64(cmp.Or(loose.Decode[loose.Time]([]byte(t.id)), t.item.Time)) // Cline names a task after its start
	if top := cmp.Or(t.item.RootTaskID, t.item.ParentTaskID); top != "" && top != t.id {
		t.AsSubagent(top, transcript.Thread{Key: t.id})
	}
	t.start = t.At
}

func (t *task) readMessage(index int, m *message) {
	if m.Time != 0 { // which outlasts the dropping of earlier messages
		t.Begin(t.id, m.Time, m.Role)
		t.At.Time = int64(m.Time)
	} else {
		t.Begin(t.id, index)
		if len(t.turns) < len(t.requests) {
			t.At.Time = cmp.Or(t.requests[len(t.turns)].time, t.At.Time)
		}
	}
	switch {
	case m.IsSummary:
		t.Compacted(0, m.Content.Text())
	case m.IsTruncationMarker, m.Type == "reasoning": // the second is encrypted
	case m.Role == "assistant":
		t.readReply(m)
	case m.Role == "user":
		t.readUser(m.Content)
	default:
		t.Problem(jsonl.Unknown(m.Role))
	}
}

func (t *task) readReply(m *message) {
	t.model = cmp.Or(m.ModelInfo.ModelID, m.Model, t.model)
	t.turns, t.written = append(t.turns, turn{t.At, t.model}), nil
	for _, b := range m.Content {
		switch b.Type {
		case "text":
			t.readReplyText(b.Text)
		case "thinking", "reasoning":
			t.Say(transcript.Thinking, cmp.Or(b.Thinking, b.Text))
		case "tool_use":
			t.readCall(b.ID, b.Name, b.Input)
		}
	}
}

func (t *task) readReplyText(text string) {
	for text != "" && t.Err() == nil {
		prose, name, inside, rest := cutElement(text)
		t.Say(transcript.Reply, prose)
		if name == "thinking" {
			t.Say(transcript.Thinking, inside)
		} else if name != "" {
			id := t.UID + "-" + strconv.Itoa(len(t.written))
			t.written = append(t.written, id)
			t.readCall(id, name, argumentsIn(inside))
		}
		text = rest
	}
}

// resultHeading comes before a call's result.
var resultHeading = loose.Pattern(`^\[[a-z_]+(?s:.*?)\] Result:\s*`)

func (t *task) readUser(content blocks.Content) {
	for i := 0; i < len(content); i++ {
		switch b := &content[i]; {
		case b.Type == "tool_result":
			t.readResult(b.CallID, b.Output(), b.IsError)
		case b.Type != "text":
		case strings.HasPrefix(strings.TrimSpace(b.Text), "<environment_details>"):
			if found := modelInDetails().FindStringSubmatch(b.Text); found != nil {
				t.model = found[1]
			}
		case len(t.written) > 0 && resultHeading().MatchString(b.Text):
			output := resultHeading().ReplaceAllString(b.Text, "")
			if output == "" && i+1 < len(content) { // most releases give the heading a block of its own
				i++
				output = content[i].Text
			}
			t.readResult(t.written[0], output, false)
			t.written = t.written[1:]
		default:
			t.readTyped(b.Text, len(t.turns) == 0)
		}
	}
}

// readTyped takes the user's own words from among the client's. Only in the first message can they lack a tag.
func (t *task) readTyped(text string, isFirst bool) {
	if typed, found := typedIn(text); found {
		t.Ask(typed)
	} else if isFirst && t.At.Seq == 0 {
		t.Ask(text)
	} else {
		t.Say(transcript.Injected, text)
	}
}

func typedIn(text string) (typed string, found bool) {
	tags := []string{"task", "user_message", "feedback", "answer"}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return !strings.Contains(text, "<"+tag+">") })
	if len(tags) == 0 {
		return "", false
	}
	first := slices.MinFunc(tags, func(a, b string) int { return strings.Index(text, "<"+a+">") - strings.Index(text, "<"+b+">") })
	_, rest, _ := strings.Cut(text, "<"+first+">")
	typed, _, found = strings.Cut(rest, "</"+first+">")
	return typed, found
}
