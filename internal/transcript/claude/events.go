package claude

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
)

// This file handles the records that are neither a user's nor the assistant's turn.

func (r *reader) readSystem() {
	line := r.line.Data
	switch string(r.record.subtype) {
	case "compact_boundary":
		facts := rawField(line, "compactMetadata")
		trigger, tokens := cmp.Or(field(facts, "trigger").String(), "auto"), count(facts, "preTokens")
		if facts == nil {
			r.emit(transcript.Compaction, "Context compacted")
		} else {
			r.emit(transcript.Compaction, fmt.Sprintf("Context compacted (%s) at %d tokens", trigger, tokens))
		}
	case "away_summary":
		r.emit(transcript.Summary, field(line, "content").String())
	case "local_command":
		if body := field(line, "content").String(); strings.HasPrefix(body, "<") {
			r.readUserText(body)
		}
	}
}

// readAttachment takes queued prompts, reports and mentioned files. Every other attachment is
// injected context, lore's own recall among it.
func (r *reader) readAttachment() {
	switch attachment := r.record.attachment; string(field(attachment, "type")) {
	case "queued_command":
		switch mode := field(attachment, "commandMode"); string(mode) {
		case notificationTag:
			r.readNotifications(contentText(rawField(attachment, "prompt")), false)
		case "", "prompt":
			r.record.originKind = field(rawField(attachment, "origin"), "kind")
			r.readUserText(contentText(rawField(attachment, "prompt")))
		}
	case "file", "edited_text_file", "opened_file_in_ide", "selected_lines_in_ide":
		if path := field(attachment, "filename").String(); path != "" {
			m := r.nextMessage(transcript.Injected, "Attached "+path)
			m.Files = []transcript.FileTouch{{Path: path, Action: transcript.Mention}}
			r.batch.Messages = append(r.batch.Messages, m)
		}
	}
}

// readProgress takes usage from a subagent's echoed messages, which are the only
// record of that spend when the subagent's own file is missing.
func (r *reader) readProgress() {
	echo := &r.record.progress
	at := r.position
	if len(echo.agentID) > 0 {
		at.Thread = echo.agentID.String()
		r.addThread(transcript.Thread{Key: at.Thread, CallID: r.record.parentToolUseID.String()})
	}
	if echo.message.usage != nil {
		at.Time = cmp.Or(parseTime(echo.timestamp), at.Time)
		r.readUsage(&echo.message, r.responseKey(echo.message.id, echo.requestID, echo.uuid), at, true)
	}
}

func (r *reader) readBookkeeping() {
	line := r.line.Data
	switch string(r.record.kind) {
	case "custom-title":
		r.readTitle(transcript.CustomTitleSeq, field(line, "customTitle"))
	case "ai-title":
		r.readTitle(transcript.GeneratedTitleSeq, field(line, "aiTitle"))
	case "summary":
		r.batch.Captions = append(r.batch.Captions,
			transcript.Caption{UID: field(line, "leafUuid").String(), Text: field(line, "summary").String()})
	case "worktree-state":
		facts := rawField(line, "worktreeSession")
		if w := (transcript.Worktree{Path: field(facts, "worktreePath").String(), Origin: field(facts, "originalCwd").String()}); w.Path != "" && w.Origin != "" {
			r.batch.Worktrees = append(r.batch.Worktrees, w)
		}
	case "pr-link":
		r.readPullRequest(field(line, "prUrl"))
	case "cost-state":
		r.readClientCost()
	case "continued-in":
		r.link(transcript.Link{Relation: transcript.ContinuedIn, Session: field(line, "continuedInSessionId").String(), Signal: "continued-in"})
	case "fork-context-ref":
		if parent := field(line, "parentSessionId"); r.thread == "" && !parent.Is(r.Session) {
			r.link(transcript.Link{Relation: transcript.ForkOf, Session: parent.String(), Signal: "fork-context-ref"})
		}
	case "agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob", "api-request-route",
		"api-request-shape", "atis-latch", "attribution-snapshot", "bridge-session", "call-started",
		"content-replacement", "file-history-delta", "file-history-snapshot", "frame-link", "last-prompt", "mode",
		"permission-mode", "relocated", "tag", "tools-used":
	default:
		const longestName = 60
		name := strings.ToValidUTF8(string(r.record.kind[:min(len(r.record.kind), longestName)]), "")
		r.batch.Problems = append(r.batch.Problems,
			transcript.Problem{Line: r.line.Number, Kind: transcript.UnknownRecord, Detail: cmp.Or(name, "no type")})
	}
}

// readTitle emits a title only when it changes, since the client repeats it often.
func (r *reader) readTitle(seq int64, title text) {
	last, hash := &r.Titles[-seq-1], xxhash.Sum64(title)
	if r.thread != "" || hash == *last {
		return
	}
	*last = hash
	r.batch.Messages = append(r.batch.Messages, transcript.Message{
		Position: transcript.Position{Seq: seq, Time: r.Time, Dir: r.Dir}, Offset: r.line.Offset,
		UID: fmt.Sprintf("title%d@%s", seq, r.stem), Type: transcript.Title, Text: title.String(),
	})
}

// readPullRequest gives a notice only when the link changes, since the client repeats it often.
func (r *reader) readPullRequest(url text) {
	if hash := xxhash.Sum64(url); hash != r.PullRequest && strings.Contains(url.String(), "/") {
		r.PullRequest = hash
		r.enter()
		r.emit(transcript.Notice, transcript.LinkedTo+url.String())
	}
}

func (r *reader) readClientCost() {
	s := jsonscan.New(rawField(r.line.Data, "modelUsage"))
	for model := range s.Fields() {
		r.batch.ClientCosts = append(r.batch.ClientCosts, transcript.ClientCost{
			Seq: r.line.Offset, Time: r.Time, Model: text(model).String(), USD: jsonscan.New(rawField(s.Raw(), "costUSD")).Float(),
		})
	}
}
