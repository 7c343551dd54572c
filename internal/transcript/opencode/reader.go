package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/snapshot"
)

// A reader gives meaning to one session's messages, in order.
//
// A fork copies its origin's messages under new ids, but keeps their times. So a UID is made not
// of OpenCode's id, but of how the conversation opened and when the message was created.
type reader struct {
	session session
	sink    *snapshot.Sink
	at      transcript.Position
	opening string
	sameAt  int                // how many messages before this one have its time
	emitted int                // from this message
	dollars map[string]float64 // OpenCode's own running total, by model
}

func newReader(s session, top string, sink *snapshot.Sink) *reader {
	r := &reader{session: s, sink: sink, at: transcript.Position{Dir: s.Directory}, dollars: map[string]float64{}}
	whole := &sink.Whole
	whole.Session, whole.Dir, whole.ClientVersion = top, s.Directory, s.Version
	if s.ProjectID != "" && s.ProjectID != "global" {
		whole.Repositories = []transcript.Repository{{Dir: s.Directory, RootCommit: s.ProjectID}}
	}
	switch {
	case top != s.ID:
		r.at.Thread, r.opening, whole.Subagent = s.ID, s.ID, true
		whole.Threads = []transcript.Thread{{Key: s.ID, Description: s.Title}}
	case !strings.HasPrefix(s.Title, "New session - "): // what it is called until it has a title
		sink.Title = transcript.Message{Position: transcript.Position{Time: s.Time.Created, Dir: s.Directory}, Text: s.Title}
	}
	if s.ForkOf != "" && !whole.Subagent {
		whole.Links = []transcript.Link{{Relation: transcript.ForkOf, Session: s.ForkOf, Signal: "fork_session_id"}}
	}
	return r
}

// read takes a message as far as a table's columns give it, the rest as JSON, and its parts.
func (r *reader) read(m message, data []byte, parts []extract.JSON) {
	if err := snapshot.Decode(data, &m); err != nil {
		r.sink.Problem(err)
		return
	}
	for _, data := range parts {
		var p part
		if err := snapshot.Decode(data, &p); err != nil {
			r.sink.Problem(err)
			continue
		}
		m.Content = append(m.Content, p)
	}
	r.begin(&m)
	switch m.Role {
	case "user", "assistant":
		r.readTurn(&m)
	case "synthetic", "system", "skill":
		r.say(transcript.Injected, m.Text)
	case "shell":
		r.emit(userShell(&m))
	case "compaction":
		if m.Status == "" || m.Status == "completed" {
			var summary string
			_ = json.Unmarshal(m.Summary, &summary) // there may be none
			r.compacted(m.Reason == "auto")
			r.say(transcript.Summary, summary)
		}
	case "location-switched":
		r.at.Dir = cmp.Or(m.Location.Directory, r.at.Dir)
	case "agent-switched", "model-switched", "idle":
	default:
		r.sink.Problem(jsonl.Unknown(m.Role))
	}
	r.readUsage(&m)
	r.say(transcript.Notice, string(m.Error))
	if r.isInherited(&m) {
		r.sink.Whole.InheritedUntil = r.sink.Seq()
	}
}

// isInherited reports whether a message was copied by a fork, and so is older than its session.
func (r *reader) isInherited(m *message) bool {
	return m.Time.Created != 0 && m.Time.Created < r.session.Time.Created
}

func (r *reader) begin(m *message) {
	r.sameAt++
	if m.Time.Created != r.at.Time {
		r.sameAt = 0
	}
	r.at.Time, r.at.Dir, r.emitted = m.Time.Created, cmp.Or(m.Path.Cwd, r.at.Dir), 0
	if threads := r.sink.Whole.Threads; len(threads) > 0 {
		threads[0].AgentType = cmp.Or(threads[0].AgentType, m.Agent)
	}
}

// key names the current message. text is its own, in case it is the first.
func (r *reader) key(text string) string {
	if r.opening == "" && r.at.Time == 0 {
		r.opening = r.session.ID
	} else if r.opening == "" {
		r.opening = fmt.Sprintf("%016x", xxhash.Sum64(fmt.Append(nil, r.at.Time, text)))
	}
	return fmt.Sprintf("%s-%d-%d", r.opening, r.at.Time, r.sameAt)
}

func (r *reader) emit(m transcript.Message) {
	m.Position, m.UID = r.at, fmt.Sprintf("%016x", xxhash.Sum64(fmt.Append(nil, r.key(m.Text), "-", r.emitted)))
	r.emitted++
	r.sink.Message(m)
}

func (r *reader) say(t transcript.Type, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		r.emit(transcript.Message{Type: t, Text: text})
	}
}

func (r *reader) compacted(isAutomatic bool) {
	if isAutomatic {
		r.say(transcript.Compaction, "Context compacted (auto)")
	} else {
		r.say(transcript.Compaction, "Context compacted (manual)")
	}
}

func (r *reader) readTurn(m *message) {
	voice := transcript.Prompt
	switch {
	case m.Role == "assistant" && string(m.Summary) == "true":
		voice = transcript.Summary
	case m.Role == "assistant":
		voice = transcript.Reply
	case r.at.Thread != "":
		voice = transcript.Task
	}
	r.say(voice, m.Text)
	for _, file := range m.Files {
		r.mention(file.URI)
	}
	for i := range m.Content {
		r.readPart(&m.Content[i], voice)
	}
}

func (r *reader) readPart(p *part, voice transcript.Type) {
	switch p.Type {
	case "text":
		if p.Synthetic || p.Ignored {
			voice = transcript.Injected
		}
		r.say(voice, p.Text)
	case "reasoning":
		r.say(transcript.Thinking, p.Text)
	case "tool":
		call, answer := toolCall(p)
		r.emit(call)
		r.say(transcript.Answer, answer)
	case "file":
		r.mention(p.URL)
	case "subtask": // a command that runs in a subagent, whose own thread has the prompt
		r.say(transcript.Injected, cmp.Or(p.Description, p.Prompt))
	case "compaction":
		r.compacted(p.Auto)
	case "step-start", "step-finish", "snapshot", "patch", "agent", "retry":
		// The message has the steps' usage, and the calls have the patch's files.
	default:
		r.sink.Problem(jsonl.Unknown(p.Type))
	}
}

func (r *reader) mention(address string) {
	if !strings.HasPrefix(address, "file:") {
		return
	}
	if u, err := url.Parse(address); err == nil && u.Path != "" {
		r.emit(emit.Mention(u.Path))
	}
}
