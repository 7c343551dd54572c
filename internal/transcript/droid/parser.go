package droid

import (
	"cmp"
	"fmt"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

type record struct {
	Type, ID  string
	Timestamp loose.Time
	Message   struct {
		Role, Visibility string
		Content          blocks.Content
	}
	SummaryText string

	// The first line has these.
	Cwd, Title, SessionTitle           string
	IsSessionTitleManuallySet          bool
	CallingSessionID, CallingToolUseID string
	Parent, ForkedAtMessageID          string
}

type settings struct {
	Model string

	// The input leaves out what was cached, and the output includes thinking.
	TokenUsage struct{ InputTokens, OutputTokens, CacheCreationTokens, CacheReadTokens loose.Count }
}

var customModel = loose.Pattern(`^custom:(.+?)(?:-\d+)?$`)

// model returns the name of one of the user's own without the number that Droid lists it under.
func (s settings) model() string {
	return cmp.Or(customModel().ReplaceAllString(s.Model, "$1"), transcript.UnknownModel)
}

type state struct {
	Dir    string `json:"dir,omitempty"`
	Caller string `json:"caller,omitempty"` // the session of a subagent
	CallID string `json:"call,omitempty"`

	LastCopied     string `json:"last_copied,omitempty"` // the id at which a fork's copies end, until that is read
	InheritedUntil int64  `json:"inherited_until,omitempty"`

	FirstReply *transcript.Position `json:"first_reply,omitempty"` // of its own
	Calls      jsonl.Marks          `json:"calls,omitempty"`
}

type parser struct {
	*state
	file     *jsonl.File
	id       string
	settings settings
}

func (p *parser) thread() string {
	if p.Caller == "" {
		return ""
	}
	return p.id
}

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.InheritedUntil = cmp.Or(p.Caller, p.id), p.Dir, p.InheritedUntil
	if b.Subagent = p.Caller != ""; b.Subagent {
		b.Threads = append(b.Threads, transcript.Thread{Key: p.id, CallID: p.CallID})
	}
	u := p.settings.TokenUsage
	total := transcript.Tokens{Input: int64(u.InputTokens), Output: int64(u.OutputTokens), CacheWrite5m: int64(u.CacheCreationTokens), CacheRead: int64(u.CacheReadTokens)}
	if p.FirstReply != nil && total != (transcript.Tokens{}) {
		b.Responses = []transcript.Response{{
			Position: *p.FirstReply, Key: p.id, Model: p.settings.model(), Tariff: transcript.Approximate,
			Tokens: total, Lines: 1, LineTokens: total, Replaces: true,
		}}
	}
}

func (p *parser) uid(rec *record, offset int64) string {
	return cmp.Or(rec.ID, fmt.Sprint(p.id, transcript.MadeUpMark, offset))
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	rec := loose.Decode[record](line.Data)
	r := &emit.Record{Batch: b, Offset: line.Offset, UID: p.uid(&rec, line.Offset), At: transcript.Position{
		Seq: line.Offset, Thread: p.thread(), Time: int64(rec.Timestamp), Dir: p.Dir,
	}}
	isCopy := p.LastCopied != ""
	if isCopy {
		p.InheritedUntil = line.Offset + int64(len(line.Data))
		if rec.ID == p.LastCopied {
			p.LastCopied = ""
		}
	}
	switch {
	case rec.Type == "session_start":
		p.readStart(r, &rec)
	case rec.Type == "message" && rec.Message.Role == "assistant":
		if p.FirstReply == nil && !isCopy {
			p.FirstReply = new(r.At)
		}
		p.readReply(r, rec.Message.Content, line)
	case rec.Type == "message":
		p.readUser(r, &rec)
	case rec.Type == "compaction_state":
		r.Compacted(0, rec.SummaryText)
	case rec.Type != "todo_state" && rec.Type != "agent_turn_outcome" && rec.Type != "session_end":
		return jsonl.Unknown(rec.Type)
	}
	return nil
}

func (p *parser) readStart(r *emit.Record, rec *record) {
	p.Dir, p.Caller, p.CallID, p.LastCopied = rec.Cwd, rec.CallingSessionID, rec.CallingToolUseID, rec.ForkedAtMessageID
	switch {
	case p.Caller != "":
		r.Batch.Threads = append(r.Batch.Threads, transcript.Thread{Key: p.id, Description: rec.Title})
		return
	case rec.IsSessionTitleManuallySet:
		r.Title(transcript.CustomTitleSeq, p.id, cmp.Or(rec.SessionTitle, rec.Title))
	case rec.SessionTitle != "New Session": // what it is called until it has a title
		r.Title(transcript.GeneratedTitleSeq, p.id, rec.SessionTitle)
	}
	if rec.Parent != "" {
		relation := transcript.ForkOf
		if p.LastCopied == "" { // a compaction begins another session
			relation = transcript.Continues
		}
		r.Batch.Links = append(r.Batch.Links, transcript.Link{Relation: relation, Session: rec.Parent, Signal: "parent"})
	}
}

var attachedFile = loose.Pattern(`^Contents of (.+?) \(lines \d+-\d+ of \d+\):`)

func (p *parser) readUser(r *emit.Record, rec *record) {
	for i := range rec.Message.Content {
		b := &rec.Message.Content[i]
		switch attached := attachedFile().FindStringSubmatch(b.Text); {
		case b.Type == "tool_result":
			p.readResult(r, b)
		case attached != nil:
			r.Add(emit.Mention(attached[1]))
		case rec.Message.Visibility == "llm_only", strings.HasPrefix(rec.ID, "context-"), strings.HasPrefix(b.Text, "<system-"):
			r.Say(transcript.Injected, b.Text)
		case rec.Message.Visibility != "": // a prompt has none
			r.Say(transcript.Notice, b.Text)
		default:
			r.Ask(b.Text)
		}
	}
}

func (p *parser) readReply(r *emit.Record, content blocks.Content, line jsonl.Line) {
	for _, b := range content {
		switch b.Type {
		case "text":
			r.Say(transcript.Reply, b.Text)
		case "thinking":
			r.Say(transcript.Thinking, b.Thinking)
		case "tool_use":
			if b.Name == "ExitSpecMode" {
				r.Say(transcript.Plan, loose.Decode[struct{ Plan string }](b.Input).Plan)
			}
			p.Calls.Add(b.ID, r.Add(calls.Describe(b.ID, b.Name, actionOf(b.Name), b.Input)), line)
		}
	}
}

func actionOf(tool string) transcript.Action {
	switch tool {
	case "Execute":
		return transcript.Shell
	case "Read":
		return transcript.Read
	case "Create":
		return transcript.Write
	case "Edit", "MultiEdit", "ApplyPatch":
		return transcript.Edit
	case "Grep", "Glob", "LS":
		return transcript.Find
	case "Task":
		return transcript.Delegate
	case "TodoWrite":
		return transcript.Todo
	}
	return transcript.Other
}

var (
	failureHeading = loose.Pattern(`^Error: Command failed \(exit code: (-?\d+)\)`)
	exitLine       = loose.Pattern(`\[Process exited with code (-?\d+)\]\s*$`)
	subagentLine   = loose.Pattern(`^session_id: (\S+)\n`)
	refusal        = loose.Pattern(`^(Error: )?Tool execution (was )?(cancelled|rejected)`)
)

func (p *parser) readResult(r *emit.Record, result *blocks.Block) {
	m, found := p.Calls.Call(result.CallID, p.file, func(line []byte, offset int64) (m transcript.Message) {
		earlier := loose.Decode[record](line)
		for _, b := range earlier.Message.Content {
			if b.Type == "tool_use" && b.ID == result.CallID {
				m = calls.Describe(b.ID, b.Name, actionOf(b.Name), b.Input)
			}
		}
		m.UID = p.uid(&earlier, offset)
		return m
	})
	if !found {
		m = emit.Call(result.CallID, "")
	}
	call, output := &m.Call, result.Output()
	emit.Result(call, output, result.IsError || strings.HasPrefix(output, `{"success":false`))
	switch subagent := subagentLine().FindStringSubmatch(output); {
	case refusal().MatchString(output):
		call.Outcome = transcript.Refused
	case call.Action == transcript.Shell:
		call.Output = exitLine().ReplaceAllString(output, "")
		if !emit.ExitedAsSaid(call, failureHeading()) {
			call.Output = output
			emit.ExitedAsSaid(call, exitLine())
		}
	case call.Action == transcript.Delegate && subagent != nil:
		call.Spawned, call.Output = subagent[1], output[len(subagent[0]):]
	}
	r.Conclude(m, found, call.Spawned)
}
