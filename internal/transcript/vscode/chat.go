package vscode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/emit"
	"lore/internal/transcript/loose"
	"lore/internal/transcript/snapshot"
)

// A request is one turn: a prompt, and all that the agent did about it.
type request struct {
	RequestID, ModelID string
	Timestamp          loose.Time
	Message            markdown
	VariableData       struct {
		Variables []struct {
			Kind, ID string
			Value    location
		}
	}

	// The turn is here twice. Response is what was shown. Only the result has the calls'
	// arguments and outputs, and it is written when the turn ends.
	Response []part
	Result   *result

	usage
	ModelTotals []struct {
		Model                                   string
		InputTokens, CachedTokens, OutputTokens loose.Count
	}
}

// In usage, CompletionTokens is the sum over a turn's requests, but PromptTokens is only the last one's.
type usage struct{ PromptTokens, CompletionTokens, OutputTokens loose.Count }

type result struct {
	Usage        usage
	ErrorDetails struct{ Message string }
	Metadata     struct {
		usage
		CacheKey, ResolvedModel string
		ToolCallRounds          []round
		ToolCallResults         map[string]struct{ Content json.RawMessage }
	}
}

// A round is one response of the model.
type round struct {
	Response, Summary string
	Thinking          struct{ Text json.RawMessage }
	ToolCalls         []toolCall
}

// A part is a piece of what was shown. One with no kind is text.
type part struct {
	Kind, ToolID, ToolCallID, Name      string
	Value                               json.RawMessage
	InvocationMessage, PastTenseMessage markdown
	InlineReference, URI                location
	Edits                               [][]textEdit
	ToolSpecificData                    terminal
}

// markdown is written as a string, or within an object.
type markdown string

func (m *markdown) UnmarshalJSON(data []byte) error {
	within := loose.Decode[struct{ Text, Value string }](data)
	*m = markdown(cmp.Or(within.Text, within.Value, loose.Decode[string](data)))
	return nil
}

// A location is a file, or a symbol or a range in one.
type location struct {
	Path, Name string
	URI        struct{ Path string }
}

func (l location) file() string { return editor.WithoutSlashBeforeDrive(cmp.Or(l.Path, l.URI.Path)) }

// firstFolder finds what the model was told of the workspace, for a chat whose folder is not otherwise known.
var firstFolder = loose.Pattern(`in a workspace with the following folders:\\n- ((?:[^"\\]|\\\\)+?) ?\\n`)

func toldFolder(chat []byte) string {
	match := firstFolder().FindSubmatch(chat)
	if match == nil {
		return ""
	}
	return loose.Decode[string](fmt.Appendf(nil, `"%s"`, match[1]))
}

func readChat(d *snapshot.Draft, data []byte) error {
	var chat struct {
		SessionID, CustomTitle string
		CreationDate           loose.Time
		Requests               json.RawMessage
	}
	if len(data) > 0 && !json.Valid(data) {
		return errors.New("is not whole JSON")
	}
	_ = json.Unmarshal(data, &chat) // a field of another form is left out
	if len(chat.Requests) == 0 {
		return nil
	}
	d.Batch.Session, d.Name, d.At.Time = cmp.Or(chat.SessionID, d.Batch.Session), chat.CustomTitle, int64(chat.CreationDate)

	if d.Batch.Dir == "" {
		d.Batch.Dir = toldFolder(data)
	}

	// A turn that goes on is read when it ends, or when another follows it.
	var unfinished *request
	return snapshot.Items(d, chat.Requests, func(index int, r *request) {
		if unfinished != nil {
			readShown(d, unfinished.Response)
		}
		unfinished = nil
		d.Begin(cmp.Or(r.RequestID, snapshot.UID(d.Batch.Session, index)))
		readPrompt(d, r)
		if r.Result == nil {
			unfinished = r
		} else {
			readResult(d, r)
		}
	})
}

func readPrompt(d *snapshot.Draft, r *request) {
	if d.Batch.Dir == "" && r.Result != nil {
		d.Batch.Dir = editor.PathOf(r.Result.Metadata.CacheKey)
	}
	d.At.Time, d.At.Dir = cmp.Or(int64(r.Timestamp), d.At.Time), d.Batch.Dir
	d.Say(transcript.Prompt, string(r.Message))
	for _, attached := range r.VariableData.Variables {
		isChosen := !strings.HasPrefix(attached.ID, "vscode.implicit") // as against merely open in the editor
		if attached.Kind == "file" && isChosen && attached.Value.file() != "" {
			d.Add(emit.Mention(attached.Value.file()))
		}
	}
}

func readResult(d *snapshot.Draft, r *request) {
	charge(d, r)
	rounds := r.Result.Metadata.ToolCallRounds
	if len(rounds) == 0 {
		readShown(d, r.Response)
	}
	shown := shownIn(r.Response)
	for _, next := range rounds {
		if next.Summary != "" {
			d.Compacted(0, next.Summary)
		}
		d.Say(transcript.Thinking, textIn(next.Thinking.Text))
		d.Say(transcript.Reply, next.Response)
		for _, call := range next.ToolCalls {
			d.Add(describeCall(call, r.Result.Metadata.ToolCallResults[call.ID].Content, shown))
		}
	}
	d.Say(transcript.Notice, r.Result.ErrorDetails.Message)
}

// readShown reads a turn of which there is only what was shown.
func readShown(d *snapshot.Draft, parts []part) {
	var reply strings.Builder
	endReply := func() {
		if text := reply.String(); strings.Trim(text, "`\n ") != "" { // an edit is shown between two fences
			d.Say(transcript.Reply, text)
		}
		reply.Reset()
	}
	for i := range parts {
		switch p := &parts[i]; p.Kind {
		case "", "markdownContent":
			reply.WriteString(textIn(p.Value))
		case "inlineReference":
			reply.WriteString(cmp.Or(p.Name, p.InlineReference.Name, path.Base(p.InlineReference.file())))
		case "thinking":
			endReply()
			d.Say(transcript.Thinking, textIn(p.Value))
		case "toolInvocationSerialized":
			endReply()
			d.Add(describeShownCall(p))
		case "textEditGroup":
			endReply()
			d.Add(describeShownEdit(p))
		}
	}
	endReply()
}

func charge(d *snapshot.Draft, r *request) {
	response := transcript.Response{Position: d.At, Tariff: transcript.Approximate}
	for _, total := range r.ModelTotals {
		response.Key, response.Model = d.UID+total.Model, total.Model
		response.Tokens = transcript.Tokens{Input: int64(total.InputTokens), CacheRead: int64(total.CachedTokens), Output: int64(total.OutputTokens)}.WithCacheApart()
		d.Charge(response, 0)
	}
	if len(r.ModelTotals) > 0 {
		return
	}
	response.Key, response.Model = d.UID, strings.TrimPrefix(r.ModelID, "copilot/")
	if response.Model == "auto" || response.Model == "" {
		response.Model = r.Result.Metadata.ResolvedModel
	}
	for _, u := range [...]usage{r.usage, r.Result.Usage, r.Result.Metadata.usage} {
		response.Tokens.Input = cmp.Or(response.Tokens.Input, int64(u.PromptTokens))
		response.Tokens.Output = cmp.Or(response.Tokens.Output, int64(u.CompletionTokens), int64(u.OutputTokens))
	}
	d.Charge(response, 0)
}
