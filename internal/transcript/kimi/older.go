package kimi

import (
	"cmp"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/blocks"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// Kimi CLI spreads a call's arguments over several lines, so its files are read whole. They name no model.

type olderLine struct {
	Type      string  // only the first has one
	Timestamp float64 // in seconds
	Message   olderMessage
}

type olderMessage struct {
	Type    string
	Payload struct {
		UserInput   blocks.Content `json:"user_input"`
		Text, Think string

		ID            string
		Function      struct{ Name, Arguments string }
		ArgumentsPart string `json:"arguments_part"`

		CallID string `json:"tool_call_id"`
		Return struct {
			IsError bool `json:"is_error"`
			Output  blocks.Content
			Message string
		} `json:"return_value"`

		Usage struct {
			Input      loose.Count `json:"input_other"`
			Output     loose.Count `json:"output"`
			CacheRead  loose.Count `json:"input_cache_read"`
			CacheWrite loose.Count `json:"input_cache_creation"`
		} `json:"token_usage"`

		// What a subagent does comes wrapped, with the call that started it under one of two names.
		Event      *olderMessage
		TaskCall   string `json:"task_tool_call_id"`
		ParentCall string `json:"parent_tool_call_id"`
	}
}

type olderReader struct {
	*snapshot.Draft

	// The last call, whose arguments may go on.
	callID    string
	arguments strings.Builder
}

// folderWithHash returns the folder whose sessions lie under a name, or "".
func (a *Agent) folderWithHash(name string) string {
	data, _ := snapshot.ReadFile(filepath.Join(a.olderDir, "kimi.json")) // without it, there is no project
	for _, dir := range loose.Decode[struct {
		Dirs []struct{ Path string } `json:"work_dirs"`
	}](data).Dirs {
		if fmt.Sprintf("%x", md5.Sum([]byte(dir.Path))) == name {
			return dir.Path
		}
	}
	return ""
}

func (a *Agent) olderOpener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		file, err := jsonl.Open(path, transcript.Checkpoint{})
		if err != nil {
			return err
		}
		defer file.Close()
		folder := filepath.Dir(path)
		d.Batch.Session, d.Batch.Dir = filepath.Base(folder), a.folderWithHash(filepath.Base(filepath.Dir(folder)))
		d.At.Dir = d.Batch.Dir
		r := olderReader{Draft: d}
		for line, more := file.Next(); more && d.Err() == nil; line, more = file.Next() {
			if err := r.readLine(line.Data); err != nil {
				d.Problem(snapshot.LineError{Line: line.Number, Err: err})
			}
		}
		r.endCall()
		return file.Err()
	})
}

func (r *olderReader) readLine(data []byte) error {
	const millisPerSecond = 1000
	var line olderLine
	if err := snapshot.Decode(data, &line); err != nil {
		return err
	}
	r.Begin(line.Timestamp)
	r.At.Time, r.At.Thread = cmp.Or(loose.Millis(int64(line.Timestamp*millisPerSecond)), r.At.Time), ""
	m := &line.Message
	for m.Payload.Event != nil {
		r.At.Thread, m = cmp.Or(m.Payload.TaskCall, m.Payload.ParentCall), m.Payload.Event
	}
	if line.Type == "metadata" {
		return nil
	}
	return r.readMessage(m)
}

func (r *olderReader) readMessage(m *olderMessage) error {
	switch p := &m.Payload; m.Type {
	case "TurnBegin", "SteerInput":
		r.Ask(p.UserInput.Text())
	case "ContentPart":
		r.Say(transcript.Thinking, p.Think)
		r.Say(transcript.Reply, p.Text)
	case "ToolCall":
		r.endCall()
		r.callID = p.ID
		r.arguments.WriteString(p.Function.Arguments)
		r.AddCall(emit.Call(p.ID, p.Function.Name))
	case "ToolCallPart":
		r.arguments.WriteString(p.ArgumentsPart)
	case "ToolResult":
		r.readResult(m)
	case "StatusUpdate":
		tokens := transcript.Tokens{Input: int64(p.Usage.Input), Output: int64(p.Usage.Output), CacheRead: int64(p.Usage.CacheRead), CacheWrite5m: int64(p.Usage.CacheWrite)}
		at := r.At
		at.Seq = max(0, at.Seq-1) // it follows its response
		r.Charge(transcript.Response{Position: at, Key: r.UID, Tokens: tokens}, 0)
	case "CompactionEnd":
		r.Compacted(0, "")
	case "StepInterrupted":
		r.Say(transcript.Notice, "Interrupted")
	default:
		if !isBookkeeping().MatchString(m.Type) {
			return jsonl.Unknown(m.Type)
		}
	}
	return nil
}

var isBookkeeping = loose.Pattern(`^(Turn|Step|Compaction|Approval|Question|MCP|Hook|Notification|Plan|Btw)`)

func (r *olderReader) readResult(m *olderMessage) {
	if m.Payload.CallID == r.callID {
		r.endCall()
	}
	call, returned := r.Call(m.Payload.CallID), m.Payload.Return
	if call == nil {
		return
	}
	output := returned.Output.Text()
	if returned.IsError {
		output = emit.Join("\n", output, returned.Message)
	}
	applyResult(&call.Call, output, returned.IsError)
	r.NoteReport(call)
}

// endCall describes the last call, now that it has all its arguments.
func (r *olderReader) endCall() {
	if m := r.Call(r.callID); m != nil && json.Valid([]byte(r.arguments.String())) {
		described := describeCall(r.callID, m.Call.Name, []byte(r.arguments.String()))
		m.Text, m.Files, m.Call = described.Text, described.Files, described.Call
	}
	r.callID = ""
	r.arguments.Reset()
}
