package qwen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

type record struct {
	UUID, Type, Subtype, Provenance string
	Cwd, GitBranch, Version, Model  string
	Timestamp                       loose.Time
	ForkedFrom                      struct{ SessionID string }
	Message                         struct{ Parts []part }
	ToolCallResult                  callResult
	UsageMetadata                   usage
	SystemPayload                   struct {
		DisplayText, CustomTitle, Phase, RawCommand string
		Info                                        struct{ OriginalTokenCount loose.Count }
	}
}

type part struct {
	Text         string
	Thought      bool
	FunctionCall *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID, Name string
		Response json.RawMessage
	}
}

type usage struct {
	PromptTokenCount, CachedContentTokenCount loose.Count // the second is part of the first
	CandidatesTokenCount, ThoughtsTokenCount  loose.Count
	TotalTokenCount                           loose.Count
}

// tokens goes by the total, since the output includes the thoughts through every API but Gemini's.
func (u usage) tokens() transcript.Tokens {
	output := u.CandidatesTokenCount
	if u.TotalTokenCount == u.PromptTokenCount+output+u.ThoughtsTokenCount {
		output += u.ThoughtsTokenCount
	}
	return transcript.Tokens{Input: int64(u.PromptTokenCount), CacheRead: int64(u.CachedContentTokenCount), Output: int64(output)}.WithCacheApart()
}

// meta is what the file beside a subagent's transcript says of it.
type meta struct {
	AgentType, Description, ToolUseID string
	PersistedCliFlags                 struct{ Model string }
}

type state struct {
	Dir            string      `json:"dir,omitempty"`
	Version        string      `json:"version,omitempty"`
	InheritedUntil int64       `json:"inherited_until,omitempty"`
	Calls          jsonl.Marks `json:"calls,omitempty"`
}

type parser struct {
	*state
	file            *jsonl.File
	session, thread string
	meta            meta
}

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.ClientVersion, b.InheritedUntil = p.session, p.Dir, p.Version, p.InheritedUntil
	if b.Subagent = p.thread != ""; b.Subagent {
		b.Threads = []transcript.Thread{{Key: p.thread, AgentType: p.meta.AgentType, Description: p.meta.Description, CallID: p.meta.ToolUseID}}
	}
}

func (p *parser) uid(rec *record, offset int64) string {
	return cmp.Or(rec.UUID, fmt.Sprint(p.session, p.thread, transcript.MadeUpMark, offset))
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	rec := loose.Decode[record](line.Data)
	r := &emit.Record{Batch: b, Offset: line.Offset, UID: p.uid(&rec, line.Offset), At: transcript.Position{
		Seq: line.Offset, Thread: p.thread, Time: int64(rec.Timestamp), Dir: rec.Cwd, Branch: rec.GitBranch,
	}}
	p.Dir, p.Version = cmp.Or(p.Dir, rec.Cwd), cmp.Or(rec.Version, p.Version)
	if origin := rec.ForkedFrom.SessionID; origin != "" {
		if p.InheritedUntil == 0 {
			b.Links = append(b.Links, transcript.Link{Relation: transcript.ForkOf, Session: origin, Signal: "forkedFrom"})
		}
		p.InheritedUntil = line.Offset + int64(len(line.Data))
	}
	switch rec.Type {
	case "user":
		readUser(r, &rec)
	case "assistant":
		p.readResponse(r, &rec, line)
	case "tool_result":
		p.readResults(r, &rec)
	case "system":
		p.readSystem(r, &rec)
	default:
		return jsonl.Unknown(rec.Type)
	}
	return nil
}

var addedByClient = loose.Pattern(`^\s*(<qwen:|<system-reminder>|--- Content from referenced files ---)`)

func readUser(r *emit.Record, rec *record) {
	var typed, injected []string
	isTyped := rec.Provenance == "real_user" || rec.Provenance == "" && (rec.Subtype == "" || rec.Subtype == "mid_turn_user_message")
	for _, p := range rec.Message.Parts {
		isTyped = isTyped && !strings.HasPrefix(strings.TrimSpace(p.Text), "--- Content from") // and all that follows it
		if isTyped && !addedByClient().MatchString(p.Text) {
			typed = append(typed, p.Text)
		} else {
			injected = append(injected, p.Text)
		}
	}
	if len(typed) > 0 {
		r.Ask(cmp.Or(rec.SystemPayload.DisplayText, emit.Join("\n", typed...)))
	}
	r.Say(transcript.Injected, emit.Join("\n", injected...))
}

func (p *parser) readResponse(r *emit.Record, rec *record, line jsonl.Line) {
	r.Spend(r.UID, cmp.Or(rec.Model, p.meta.PersistedCliFlags.Model, transcript.UnknownModel), 0, rec.UsageMetadata.tokens())
	for _, next := range rec.Message.Parts {
		switch call := next.FunctionCall; {
		case call != nil:
			if call.Name == "exit_plan_mode" {
				r.Say(transcript.Plan, loose.Decode[struct{ Plan string }](call.Args).Plan)
			}
			p.Calls.Add(call.ID, r.Add(describeCall(call.ID, call.Name, call.Args)), line)
		case next.Thought:
			r.Say(transcript.Thinking, next.Text)
		default:
			r.Say(transcript.Reply, next.Text)
		}
	}
}

// readSystem passes over the many kinds of line about the client's own state. Those of telemetry repeat the usage.
func (p *parser) readSystem(r *emit.Record, rec *record) {
	switch payload := rec.SystemPayload; rec.Subtype {
	case "chat_compression":
		r.Compacted(int64(payload.Info.OriginalTokenCount), "")
	case "custom_title":
		r.Title(transcript.CustomTitleSeq, p.session, payload.CustomTitle)
	case "slash_command":
		if payload.Phase == "invocation" {
			r.Say(transcript.Command, payload.RawCommand)
		}
	}
}
