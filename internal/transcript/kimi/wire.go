package kimi

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// facts are what state.json says of a session.
type facts struct {
	Title, TitleKind, ForkedFrom string
	IsCustomTitle                bool
	Cwd, WorkDir                 string
	CreatedAt                    loose.Time
}

type record struct {
	Type  string
	Time  loose.Time
	Input blocks.Content
	Event event

	Origin struct{ Kind string }

	Model, ModelAlias string
	Usage             struct{ InputOther, InputCacheRead, InputCacheCreation, Output loose.Count }

	Summary      string
	TokensBefore loose.Count

	SubagentID, SubagentName, Description, ParentToolCallID string
}

type event struct {
	Type, UUID       string
	Part             struct{ Text, Think string }
	ToolCallID, Name string
	Args             json.RawMessage
	Display          struct{ Plan string }
	Result           struct {
		Output  blocks.Content
		IsError bool
	}
}

// uid is the same in a fork's copy. Most lines have no id, but all have a time.
func (rec *record) uid() string {
	return snapshot.UID(rec.Time, rec.Type, rec.Event.UUID, rec.Usage)
}

type state struct {
	// The last request's model, and the user's name for it, which is all that its usage has.
	Model string `json:"model,omitempty"`
	Alias string `json:"alias,omitempty"`

	InheritedUntil int64       `json:"inherited_until,omitempty"`
	Calls          jsonl.Marks `json:"calls,omitempty"`
}

type parser struct {
	*state
	file            *jsonl.File
	session, thread string
	facts           facts
}

func (p *parser) dir() string { return cmp.Or(p.facts.Cwd, p.facts.WorkDir) }

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.InheritedUntil, b.Subagent = p.session, p.dir(), p.InheritedUntil, p.thread != ""
	if b.Subagent {
		b.Threads = append(b.Threads, transcript.Thread{Key: p.thread})
		return
	}
	if origin := p.facts.ForkedFrom; origin != "" {
		b.Links = []transcript.Link{{Relation: transcript.ForkOf, Session: origin, Signal: "forkedFrom"}}
	}
	switch r := (emit.Record{Batch: b}); { // any other title is the start of the first prompt
	case p.facts.IsCustomTitle:
		r.Title(transcript.CustomTitleSeq, p.session, p.facts.Title)
	case p.facts.TitleKind == "generated":
		r.Title(transcript.GeneratedTitleSeq, p.session, p.facts.Title)
	}
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	rec := loose.Decode[record](line.Data)
	r := &emit.Record{Batch: b, Offset: line.Offset, UID: rec.uid(), At: transcript.Position{
		Seq: line.Offset, Thread: p.thread, Time: int64(rec.Time), Dir: p.dir(),
	}}
	if p.facts.ForkedFrom != "" && rec.Time != 0 && rec.Time < p.facts.CreatedAt {
		p.InheritedUntil = line.Offset + int64(len(line.Data))
	}
	switch rec.Type {
	case "turn.prompt", "turn.steer":
		p.readPrompt(r, &rec)
	case "context.append_loop_event":
		p.readEvent(r, &rec.Event, line)
	case "llm.request":
		p.Model, p.Alias = rec.Model, rec.ModelAlias
	case "usage.record":
		p.readUsage(r, &rec)
	case "context.apply_compaction":
		r.Compacted(int64(rec.TokensBefore), rec.Summary)
	case "turn.cancel":
		r.Say(transcript.Notice, "Interrupted")
	case "subagent.spawned":
		b.Threads = append(b.Threads, transcript.Thread{Key: rec.SubagentID, AgentType: rec.SubagentName, Description: rec.Description, CallID: rec.ParentToolCallID})
	default:
		// Other lines repeat these or concern the client's own state, and each release has more of them.
		if !strings.Contains(rec.Type, ".") && !slices.Contains([]string{"metadata", "forked"}, rec.Type) {
			return jsonl.Unknown(rec.Type)
		}
	}
	return nil
}

var gitContext = loose.Pattern(`(?s)^<git-context(?:>.*?</git-context>| [^>]*/>)`)

func (p *parser) readPrompt(r *emit.Record, rec *record) {
	text := gitContext().ReplaceAllString(rec.Input.Text(), "")
	if rec.Origin.Kind == "user" || p.thread != "" {
		r.Ask(text)
	} else {
		r.Say(transcript.Injected, text)
	}
}

func (p *parser) readUsage(r *emit.Record, rec *record) {
	model, u := rec.Model, rec.Usage
	if model == p.Alias {
		model = p.Model
	}
	r.Spend(r.UID, cmp.Or(model, transcript.UnknownModel), 0, transcript.Tokens{
		Input: int64(u.InputOther), Output: int64(u.Output), CacheRead: int64(u.InputCacheRead), CacheWrite5m: int64(u.InputCacheCreation),
	})
}

func (p *parser) readEvent(r *emit.Record, e *event, line jsonl.Line) {
	switch e.Type {
	case "content.part":
		r.Say(transcript.Thinking, e.Part.Think)
		r.Say(transcript.Reply, e.Part.Text)
	case "tool.call":
		r.Say(transcript.Plan, e.Display.Plan)
		p.Calls.Add(e.ToolCallID, r.Add(describeCall(e.ToolCallID, e.Name, e.Args)), line)
	case "tool.result":
		m, found := p.Calls.Call(e.ToolCallID, p.file, func(line []byte, _ int64) transcript.Message {
			earlier := loose.Decode[record](line)
			m := describeCall(e.ToolCallID, earlier.Event.Name, earlier.Event.Args)
			m.UID = earlier.uid()
			return m
		})
		if !found {
			m = emit.Call(e.ToolCallID, "")
		}
		applyResult(&m.Call, e.Result.Output.Text(), e.Result.IsError)
		r.Conclude(m, found, "") // every session has an agent-0, so its name would not tell reports apart
	}
}
