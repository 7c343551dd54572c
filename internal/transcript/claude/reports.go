package claude

import (
	"encoding/json"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
)

// A subagent that runs in the foreground reports in its call's result. One in the background
// reports in a <task-notification>, which is first enqueued, and then may come as a user record,
// as a queued_command attachment, or never. The agent can also fetch it with TaskOutput. The
// subagent's own file is often missing, so any of these can be the only copy.

// A reported is a report that has been emitted.
type reported struct {
	UID string `json:"uid"`
	Seq int64  `json:"seq"`

	// IsProvisional says that it is retracted if a better record of it comes.
	IsProvisional bool `json:"provisional,omitempty"`
}

// emitReport returns false for a report that is blank, or was emitted before.
func (r *reader) emitReport(m transcript.Message, offset int64, isProvisional bool) bool {
	if m.Text == "" {
		return false
	}
	if i := slices.IndexFunc(r.Reports, func(seen reported) bool { return seen.UID == m.UID }); i >= 0 {
		if isProvisional || !r.Reports[i].IsProvisional {
			return false
		}
		r.batch.Retracted = append(r.batch.Retracted, r.Reports[i].Seq)
		r.Reports = slices.Delete(r.Reports, i, i+1)
	}
	m.Position, m.Offset = r.position, offset
	r.position.Seq++
	r.Reports = appendBounded(r.Reports, reported{UID: m.UID, Seq: m.Seq, IsProvisional: isProvisional})
	r.batch.Messages = append(r.batch.Messages, m)
	return true
}

const (
	notificationTag = "task-notification"
	truncationMark  = "\n... (truncated "
)

// newReport drops the warning that the client may put before a report.
func newReport(subagent, callID, record, body string) transcript.Message {
	if strings.HasPrefix(body, "[harness: ") {
		_, body, _ = strings.Cut(body, "\n")
	}
	return transcript.NewReport(subagent, callID, record, body)
}

// readNotifications emits the reports in a text, and returns whether it has any. The notification
// of a background command has none.
func (r *reader) readNotifications(body string, isProvisional bool) (hasReport bool) {
	for notification := range strings.SplitSeq(body, "</"+notificationTag+">") {
		header, result := splitAtElement(notification, "result")
		if result == "" {
			continue
		}
		result = unescapeResult(result)
		if strings.HasPrefix(tagText(header, "summary"), "Dynamic workflow") {
			result = readableJSON(result)
		}
		report := newReport(tagText(header, "task-id"), tagText(header, "tool-use-id"), r.uidOf(&r.record, r.line.Number), result)
		r.emitReport(report, r.line.Offset, isProvisional)
		hasReport = true
	}
	return hasReport
}

// splitAtElement returns what precedes an element, and its text, which may mention the tag itself.
func splitAtElement(s, tag string) (before, inside string) {
	before, rest, _ := strings.Cut(s, "<"+tag+">")
	end := strings.LastIndex(rest, "</"+tag+">")
	if end < 0 {
		return before, ""
	}
	return before, strings.TrimSpace(rest[:end])
}

// unescapeResult leaves alone a text with an angle bracket, since that release escaped nothing.
func unescapeResult(result string) string {
	if strings.ContainsAny(result, "<>") || !strings.Contains(result, "&") {
		return result
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(result)
}

// readableJSON decodes what a workflow returned, so that search and redaction see its words and
// not their escapes. The client cuts a long one short, usually within a string, and says so.
func readableJSON(result string) string {
	if json.Valid([]byte(result)) {
		return calls.Flatten([]byte(result))
	}
	start, note, isCut := strings.Cut(result, truncationMark)
	if !isCut || !strings.HasPrefix(strings.TrimLeft(start, "[{"), `"`) {
		return result
	}
	return calls.Flatten([]byte(strings.TrimRight(start, `\`)+`"`)) + truncationMark + note
}

// readResultReport emits the report in a call's result, if it has one, and returns whether the
// call's output is thereby restated. A result that has no call yet is read again when that comes.
func (r *reader) readResultReport(call *transcript.Call, res result) (isRestated bool) {
	// Output from a file beside the transcript stays with its call, which outlives that file.
	if call.Outcome != transcript.Succeeded || call.Preview != "" || call.OnlyPreview {
		return false
	}
	if call.Name == "TaskOutput" {
		header, output := splitAtElement(call.Output, "output")
		if output == "" || tagText(header, "task_type") != "local_agent" || tagText(header, "status") != "completed" {
			return false
		}
		r.emitReport(newReport(tagText(header, "task_id"), "", res.uid, output), res.offset, false)
		return true
	}
	isAlone := call.Name == ""
	isDelegated := call.Action == transcript.Delegate || call.Spawned != "" && (isAlone || call.Name == "Skill")
	if !isDelegated || res.isLaunch() {
		return false
	}
	return r.emitReport(newReport(call.Spawned, call.ID, res.uid, withoutReceipt(call.Output)), res.offset, isAlone)
}

// isLaunch reports whether a result only says that work has begun. In a subagent's file the
// client leaves out the status.
func (res result) isLaunch() bool {
	if res.status != "" {
		return res.status != "completed" && res.status != "forked"
	}
	return strings.HasPrefix(res.output, "Async agent launched") || strings.HasPrefix(res.output, "Spawned successfully")
}

// withoutReceipt drops the paragraph of ids and usage that the client puts after a report.
func withoutReceipt(output string) string {
	start := strings.LastIndex(output, paragraphBreak)
	if start < 0 {
		return output
	}
	last := output[start+len(paragraphBreak):]
	hasID := strings.HasPrefix(last, "agentId: ") && strings.Contains(last, "continue this agent")
	if hasID || strings.HasSuffix(last, "</usage>") && (strings.HasPrefix(last, "agentId: ") || startsWithTag(last, "usage")) {
		return output[:start]
	}
	return output
}
