package claude

import (
	"strings"

	"lore/internal/transcript"
)

// Fewer than one user record in ten is something that the user typed. This file tells
// them apart.

func (r *reader) readUser() {
	blocks := r.record.message.blocks
	attached := ""
	for i := range blocks {
		switch b := &blocks[i]; string(b.kind) {
		case "tool_result":
			r.readResult(b)
		case "image", "document":
			attached = "[" + string(b.kind) + "]"
		}
	}
	body := joinBlocks(blocks, "text")
	if strings.TrimSpace(body) == "" {
		body = attached
	}
	r.readUserText(body)
}

func (r *reader) readUserText(body string) {
	emitted := len(r.batch.Messages)
	r.emitUserText(body)
	hasText := len(r.batch.Messages) > emitted
	if r.isNotification(body) && r.readNotifications(body, false) && hasText {
		r.batch.Messages[emitted].IsRestated = true
	}
}

// isNotification is false for one that the user pasted.
func (r *reader) isNotification(body string) bool {
	if origin := r.record.originKind; len(origin) > 0 {
		return origin.Is(notificationTag)
	}
	return startsWithTag(strings.TrimSpace(body), notificationTag)
}

func (r *reader) emitUserText(body string) {
	body = strings.TrimSpace(stripTags(body, "system-reminder", "ide_opened_file", "ide_selection",
		"local-command-caveat", "user-prompt-submit-hook", "session-start-hook"))
	switch rec := &r.record; {
	case body == "":
	case rec.isCompactSummary:
		r.noteHandOver(body)
		r.emit(transcript.Summary, body)
	case rec.isMeta:
		r.emit(transcript.Injected, body)
	case startsWithTag(body, "command-name", "command-message"):
		name := "/" + strings.TrimPrefix(tagText(body, "command-name"), "/")
		r.emit(transcript.Command, strings.TrimSpace(name+" "+tagText(body, "command-args")))
	case startsWithTag(body, "bash-input"):
		r.openCall(r.shellEscape(body))
	case startsWithTag(body, "bash-stdout", "bash-stderr"):
		r.closeCall(shellEscapeID, shellEscapeResult(body))
	case startsWithTag(body, "local-command-stdout", "local-command-stderr"):
		r.emit(transcript.Notice, tagText(body, "local-command-stdout")+tagText(body, "local-command-stderr"))
	default:
		t := r.typeOfUserText(body)
		switch t {
		case transcript.Prompt:
			r.deliverQueued(body)
		case transcript.Plan:
			r.noteHandOver(body)
		default:
		}
		r.emit(t, body)
	}
}

// noteHandOver links to the transcript that a plan or a summary says it came from. After
// a compaction that is this one.
func (r *reader) noteHandOver(body string) {
	_, path, found := strings.Cut(body, "read the full transcript at: ")
	path, _, isTranscript := strings.Cut(path, transcriptSuffix)
	if other := path[strings.LastIndexAny(path, `/\`)+1:]; found && isTranscript && r.position.Thread == "" && other != r.Session && isUUID(other) {
		r.link(transcript.Link{Relation: transcript.Continues, Session: other, Signal: "transcript path"})
	}
}

func isUUID(id string) bool { return len(id) == 36 && strings.Trim(id, "0123456789abcdef-") == "" }

func (r *reader) typeOfUserText(body string) transcript.Type {
	switch rec := &r.record; {
	case rec.isPlanHandoff:
		return transcript.Plan
	case rec.originKind.Is("human"):
		return transcript.Prompt
	case len(rec.originKind) > 0, rec.promptSource.Is("system"), startsWithTag(body, notificationTag, "bash-notification"):
		return transcript.Injected
	case strings.HasPrefix(body, interruptMarker):
		return transcript.Notice
	case r.position.Thread != "" && body == "Warmup":
		r.Automatic = r.thread != ""
		return transcript.Injected
	case r.position.Thread != "", startsWithTag(body, "teammate-message"):
		return transcript.Task
	case strings.HasPrefix(body, "Implement the following plan:") && !rec.promptSource.Is("typed"):
		return transcript.Plan
	}
	return transcript.Prompt
}

const interruptMarker = "[Request interrupted by user"

func startsWithTag(s string, tags ...string) bool {
	if !strings.HasPrefix(s, "<") {
		return false
	}
	for _, tag := range tags {
		if rest, ok := strings.CutPrefix(s[1:], tag); ok && rest != "" && (rest[0] == '>' || rest[0] == ' ') {
			return true
		}
	}
	return false
}

func tagText(s, tag string) string {
	_, inside, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ = strings.Cut(inside, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// stripTags removes each closed element of the given names. One left open is somebody
// writing about the tag, and stays.
func stripTags(s string, tags ...string) string {
	if !strings.Contains(s, "</") {
		return s
	}
	for _, tag := range tags {
		var kept []string
		for {
			before, rest, _ := strings.Cut(s, "<"+tag+">")
			_, after, closed := strings.Cut(rest, "</"+tag+">")
			if !closed {
				break
			}
			kept = append(kept, before)
			s = after
		}
		if len(kept) == 1 && s == "" {
			s = kept[0] // the usual case needs no copy
		} else if len(kept) > 0 {
			s = strings.Join(append(kept, s), "")
		}
	}
	return s
}
