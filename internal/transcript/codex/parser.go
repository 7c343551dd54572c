package codex

import (
	"cmp"
	"strings"
	"time"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

// state is what a line's meaning can depend on from earlier lines: ids, offsets and hashes.
type state struct {
	identity
	meter

	FirstDir   string      `json:"first_dir,omitempty"`
	Dir        string      `json:"dir,omitempty"`
	Branch     string      `json:"branch,omitempty"`
	Version    string      `json:"version,omitempty"`
	Time       int64       `json:"time,omitempty"`
	LastPrompt string      `json:"last_prompt,omitempty"` // a hash, until the agent or a new turn follows
	Calls      jsonl.Marks `json:"calls,omitempty"`       // that have no result yet
	Running    jsonl.Marks `json:"running,omitempty"`     // calls that went on in the background, and their output so far
	Reports    []string    `json:"reports,omitempty"`     // the ids of the latest
	ScriptExit *int        `json:"script_exit,omitempty"` // of the commands that the open script ran
}

type parser struct {
	*state
	file  *jsonl.File
	agent *Agent
	path  string

	line      jsonl.Line
	batch     *transcript.Batch
	responses map[string]int // index in batch.Responses, by key
}

func (p *parser) Describe(b *transcript.Batch) {
	b.Session, b.Dir, b.ClientVersion = p.Session, p.FirstDir, p.Version
	b.Subagent, b.Automatic, b.InheritedUntil = p.Thread != "", p.Automatic, p.InheritedUntil
}

func (p *parser) Parse(line jsonl.Line, b *transcript.Batch) error {
	rec, err := decode(line.Data)
	if err != nil {
		return err
	}
	if b != p.batch {
		p.batch, p.responses = b, map[string]int{}
	}
	p.line = line
	previous := p.Time
	if at, err := time.Parse(time.RFC3339Nano, rec.Timestamp); err == nil {
		p.Time = max(0, at.UnixMilli())
	}
	p.follow(rec, p.Time-previous)

	item := rec.Payload
	switch rec.Type {
	case "session_meta", "state", "world_state", "retained_context", "dynamic_tools_updated", "security_risk_score", "inter_agent_communication_metadata":
	case "inter_agent_communication":
		p.say(transcript.Task, item.Content.String())
	case "realtime_item":
		p.readSpeech(item)
	case "turn_context":
		p.Model = cmp.Or(item.Model, p.Model)
		p.enterDir(item.Dir)
	case "response_item":
		return p.readItem(item, rec.isBare)
	case "event_msg":
		return p.readEvent(item)
	case "token_usage_record":
		p.readUsageRecord(item)
	case "compacted":
		p.add(transcript.Compaction, "Conversation compacted", p.uid("compaction", p.Total))
		summary := p.message(transcript.Summary, item.Message.String(), p.uid("summary", item.Message))
		summary.Seq++
		if summary.Text != "" {
			b.Messages = append(b.Messages, summary)
		}
	default:
		return jsonl.Unknown(rec.Type)
	}
	return nil
}

func (p *parser) enterDir(dir string) {
	p.Dir, p.FirstDir = cmp.Or(dir, p.Dir), cmp.Or(p.FirstDir, dir)
}

func (p *parser) position() transcript.Position {
	return transcript.Position{Seq: p.line.Offset, Thread: p.Thread, Time: p.Time, Dir: p.Dir, Branch: p.Branch}
}

func (p *parser) message(t transcript.Type, text, uid string) transcript.Message {
	return transcript.Message{Position: p.position(), Offset: p.line.Offset, UID: uid, Type: t, Text: strings.TrimSpace(text)}
}

func (p *parser) add(t transcript.Type, text, uid string) {
	if m := p.message(t, text, uid); m.Text != "" {
		p.batch.Messages = append(p.batch.Messages, m)
	}
}

func (p *parser) say(t transcript.Type, text string) { p.add(t, text, p.uid(t, text)) }
