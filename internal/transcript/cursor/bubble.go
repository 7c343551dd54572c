package cursor

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// A composer is the editor's record of a chat.
type composer struct {
	Name        string
	CreatedAt   loose.Time
	ModelConfig struct{ ModelName string }
	Subagent    struct{ ParentComposerID string }     `json:"subagentInfo"`
	Workspace   struct{ URI struct{ FsPath string } } `json:"workspaceIdentifier"`
	Headers     []struct{ BubbleID string }           `json:"fullConversationHeadersOnly"`

	// Conversation has the messages themselves, in chats from before April 2025.
	Conversation json.RawMessage
}

func (c *composer) isEmpty() bool { return len(c.Headers) == 0 && len(c.Conversation) <= len("[]") }

// A bubble is one message of a chat.
type bubble struct {
	BubbleID, Text string
	Type           int
	CreatedAt      loose.Time
	Thinking       struct{ Text string }
	ModelInfo      struct{ ModelName string }
	TokenCount     struct{ InputTokens, OutputTokens loose.Count }
	Tool           editorCall `json:"toolFormerData"`
}

// An editorCall has its result too. Its arguments and result are JSON within strings.
type editorCall struct {
	Name, ToolCallID, Status, UserDecision string
	RawArgs, Params, Result, Error         json.RawMessage
	AdditionalData                         struct{ Status string }
}

type editorResult struct {
	Output, Contents                string
	ExitCode, ExitCodeV2            *int
	Rejected                        bool
	BeforeContentID, AfterContentID string
	Diff                            struct {
		Chunks []struct {
			DiffString string
			OldStart   int
		}
	}
}

func (c editorCall) result() editorResult {
	return loose.Decode[editorResult](calls.Unquoted(c.Result))
}

type editorChat struct {
	*snapshot.Draft
	id, model string
}

func (a *Agent) editorOpener(path string) snapshot.Opener {
	return snapshot.Drafted(func(d *snapshot.Draft) error {
		_, id := extract.Split(path)
		chat := editorChat{Draft: d, id: id}
		return a.editorRows().Open(path, func(each extract.Each[editorRow]) error { return each(chat.readRow) })
	})
}

func (c *editorChat) readRow(row *editorRow) error {
	if row.Chat != nil {
		return c.readComposer(row)
	}
	var b bubble
	if err := snapshot.Decode(row.Bubble, &b); err != nil {
		c.Problem(err)
	} else {
		c.readBubble(&b, row)
	}
	return c.Err()
}

func (c *editorChat) readComposer(row *editorRow) error {
	var chat composer
	if err := snapshot.Decode(row.Chat, &chat); err != nil {
		return err
	}
	c.model, c.At.Time, c.At.Dir = chat.ModelConfig.ModelName, int64(chat.CreatedAt), row.Folder
	c.Batch.Session, c.Batch.Dir, c.Name = c.id, row.Folder, chat.Name
	if parent := chat.Subagent.ParentComposerID; parent != "" {
		c.AsSubagent(parent, transcript.Thread{Key: c.id, Description: chat.Name})
	}
	if len(chat.Headers) > 0 || chat.isEmpty() || chat.Conversation[0] != '[' {
		return nil
	}
	return snapshot.Items(c.Draft, chat.Conversation, func(_ int, b *bubble) { c.readBubble(b, &editorRow{}) })
}

func (c *editorChat) readBubble(b *bubble, row *editorRow) {
	const ofUser, ofAgent = 1, 2
	c.UID = cmp.Or(b.BubbleID, snapshot.UID(c.id, c.At.Seq))
	c.At.Time, c.model = cmp.Or(int64(b.CreatedAt), c.At.Time), cmp.Or(b.ModelInfo.ModelName, c.model)

	// The counts are of a whole turn, and do not say what was cached.
	tokens := transcript.Tokens{Input: int64(b.TokenCount.InputTokens), Output: int64(b.TokenCount.OutputTokens)}
	c.Charge(transcript.Response{Position: c.At, Key: c.UID, Model: c.model, Tariff: transcript.Approximate, Tokens: tokens}, 0)
	switch b.Type {
	case ofUser:
		c.Ask(b.Text)
	case ofAgent:
		c.Say(transcript.Thinking, b.Thinking.Text)
		c.Say(transcript.Reply, b.Text)
		if b.Tool.Name != "" {
			c.Add(describeEditorCall(&b.Tool, row))
		}
	default:
		c.Problem(jsonl.Unknown("bubble " + strconv.Itoa(b.Type)))
	}
}

func editorAction(tool string) transcript.Action {
	switch strings.TrimSuffix(tool, "_v2") {
	case "run_terminal_cmd", "run_terminal_command":
		return transcript.Shell
	case "read_file":
		return transcript.Read
	case "write":
		return transcript.Write
	case "edit_file", "search_replace", "apply_patch", "MultiEdit", "delete_file":
		return transcript.Edit
	case "codebase_search", "grep", "grep_search", "ripgrep_raw_search", "file_search", "glob_file_search", "list_dir":
		return transcript.Find
	case "task":
		return transcript.Delegate
	case "todo_write":
		return transcript.Todo
	}
	return transcript.Other
}

func describeEditorCall(c *editorCall, row *editorRow) transcript.Message {
	input := calls.Unquoted(c.RawArgs)
	if len(input) <= len("{}") {
		input = calls.Unquoted(c.Params)
	}
	id, _, _ := strings.Cut(c.ToolCallID, "\n")
	m, result := calls.Describe(id, c.Name, editorAction(c.Name), input), c.result()
	if m.Call.Action == transcript.Edit && len(m.Files) == 1 {
		takeChanges(&m.Files[0], c, &result, row)
	}
	call := &m.Call
	call.Output = cmp.Or(result.Output, result.Contents)
	if call.Output == "" && (call.Action == transcript.Find || call.Action == transcript.Other || call.Action == transcript.Delegate) {
		call.Output = calls.Flatten(calls.Unquoted(c.Result))
	}
	switch code := cmp.Or(result.ExitCodeV2, result.ExitCode); {
	case c.UserDecision == "rejected", result.Rejected, c.Status == "cancelled":
		call.Outcome = transcript.Refused
	case code != nil:
		emit.Exited(call, strconv.Itoa(*code), call.Output)
	case c.Status == "error", c.AdditionalData.Status == "error":
		emit.Result(call, cmp.Or(call.Output, calls.Flatten(calls.Unquoted(c.Error))), true)
	case c.Status != "completed":
	case call.Action == transcript.Shell && c.AdditionalData.Status != "success":
		call.Outcome = transcript.Ended
	default:
		call.Outcome = transcript.Succeeded
	}
	return m
}

// takeChanges goes by the editor's own record where the model only sketched its edit, for another model to apply.
func takeChanges(touch *transcript.FileTouch, c *editorCall, result *editorResult, row *editorRow) {
	touch.Removes = touch.Removes || c.Name == "delete_file"
	isExact := len(touch.Changes) > 0 && touch.Changes[0].Before != ""
	streamed := loose.Decode[struct{ StreamingContent string }](calls.Unquoted(c.Params)).StreamingContent
	switch {
	case isExact:
	case row.After != nil:
		touch.Old, touch.New = transcript.CopyOf(row.Before), transcript.CopyOf(row.After)
		touch.Changes = []transcript.Change{{Before: touch.Old.Text, After: touch.New.Text}}
	case len(result.Diff.Chunks) > 0:
		touch.Changes = nil
		for _, chunk := range result.Diff.Chunks {
			touch.Changes = append(touch.Changes, changeOfChunk(chunk.DiffString, chunk.OldStart))
		}
	case len(touch.Changes) == 0 && streamed != "":
		touch.Changes = []transcript.Change{{After: streamed}}
	}
}

// changeOfChunk reads a diff whose lines begin with a sign and a space.
func changeOfChunk(diff string, start int) transcript.Change {
	var before, after strings.Builder
	for line := range strings.SplitSeq(diff, "\n") {
		text := line[min(len(line), 2):] + "\n"
		if !strings.HasPrefix(line, "+") {
			before.WriteString(text)
		}
		if !strings.HasPrefix(line, "-") {
			after.WriteString(text)
		}
	}
	return transcript.Change{Before: before.String(), After: after.String(), Placement: transcript.Placement{Match: transcript.NumberedLines, Line: start}}
}
