package codex

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/jsonl"
)

// A call is emitted alone and remembered by its place; its result replaces it with the joined
// message. Results are read from items and not from events, which a replay leaves out.

func (p *parser) openCall(item *payload) {
	m := p.message(transcript.Tool, "", "")
	describeCall(&m, item)
	if item.CallID == "" { // the provider ran it, and no result follows
		m.UID, m.Call.Outcome = p.uid(m.Call.ID, m.Text), transcript.Succeeded
	} else {
		m.UID = p.callUID(item.CallID)
		p.Calls.Add(item.CallID, m.Position, p.line)
	}
	if m.Call.Name == scriptTool {
		p.ScriptExit = nil
	}
	p.batch.Messages = append(p.batch.Messages, m)
}

// callUID does not depend on the turn, which may end before the result comes. Some providers
// only number their calls, so a short id is tied to the session.
func (p *parser) callUID(id string) string {
	const shortestRandomID = 20
	if len(id) < shortestRandomID {
		return digest(p.Origin, id)
	}
	return digest(id)
}

func (p *parser) rereadCall(mark jsonl.Mark, line []byte) (transcript.Message, arguments) {
	m := transcript.Message{Position: mark.Position, Offset: mark.Offset, Type: transcript.Tool}
	args := describeCall(&m, payloadOf(line))
	m.UID = p.callUID(m.Call.ID)
	return m, args
}

func payloadOf(line []byte) *payload {
	rec, _ := decode(line) // it was decoded before
	return cmp.Or(rec.Payload, &payload{})
}

func (p *parser) closeCall(item *payload) {
	res := parseResult(item.Output)
	m := p.message(transcript.Tool, "", p.callUID(item.CallID))
	m.Call = transcript.Call{ID: item.CallID, Action: transcript.Other}
	var args arguments
	mark, line, found := p.Calls.Take(item.CallID, p.file)
	if found {
		m, args = p.rereadCall(mark, line)
	}
	switch name := m.Call.Name; {
	case name == "spawn_agent" && p.Replaying && strings.HasPrefix(res.output, "You are the newly spawned agent"):
		p.batch.Retracted = append(p.batch.Retracted, m.Seq) // the parent's call, with a result made up for the child
		return
	case name == "request_user_input" && strings.HasPrefix(res.output, `{"answers"`):
		p.say(transcript.Answer, strings.ReplaceAll(calls.Flatten([]byte(res.output)), "answers: ", ""))
		res.output = ""
	case name == "write_stdin":
		res = p.readPoll("session "+args.Process.String(), res, strings.Contains(args.Chars, "\x03"))
	case name == "wait" && args.Cell != "":
		res = p.readPoll("cell "+args.Cell, res, false)
	case found && res.running != "":
		p.Running = slices.DeleteFunc(p.Running, func(old jsonl.Mark) bool { return old.ID == res.running })
		p.Running.Add(res.running, mark.Position, jsonl.Line{Data: line, Offset: mark.Offset})
		p.Running.Add(res.running, transcript.Position{}, p.line)
	}
	p.complete(m, res)
	if p.readResultReports(m.Call.Name, args, res.output) {
		m.IsRestated = true
		p.complete(m, res)
	}
}

func (p *parser) complete(m transcript.Message, res result) {
	if m.Call.Name == scriptTool {
		res.exit = cmp.Or(p.ScriptExit, res.exit)
	}
	res.applyTo(&m.Call)
	m.Call.ResultOffset = p.line.Offset
	// Replacing a call that is still in the batch spares the store a write.
	for i := range slices.Backward(p.batch.Messages) {
		if p.batch.Messages[i].Seq == m.Seq {
			p.batch.Messages[i] = m
			return
		}
	}
	p.batch.Messages = append(p.batch.Messages, m)
}

// readPoll follows a command that outlasted its call. When it ends, all its output and its
// outcome go to the call that started it. What is left for the poll itself is returned.
func (p *parser) readPoll(process string, res result, interrupted bool) result {
	if res.running != "" {
		if slices.ContainsFunc(p.Running, func(mark jsonl.Mark) bool { return mark.ID == process }) {
			p.Running.Add(process, transcript.Position{}, p.line)
		}
		return result{output: res.output}
	}
	if res.failed && res.exit == nil && strings.HasPrefix(process, "session") {
		return res // the poll failed, not the command
	}
	whole := res
	for {
		mark, line, ok := p.Running.Take(process, p.file)
		if !ok {
			return res
		}
		if item := payloadOf(line); strings.HasSuffix(item.Type, "_output") {
			whole.output = parseResult(item.Output).output + whole.output
			continue
		}
		if interrupted {
			whole.running = process // so how it would have ended is not known
		}
		started, _ := p.rereadCall(mark, line)
		p.complete(started, whole)
		return result{}
	}
}
