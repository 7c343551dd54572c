package claude

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/transcript"
)

// A prompt typed while the agent works is first recorded as an enqueue operation. It
// may then come again as a user record, or as a queued_command attachment, or never.
// So the enqueued text is emitted at once, and retracted when a better record comes.

type queued struct {
	Seq     int64  `json:"seq"` // -1 if nothing was emitted
	Hash    uint64 `json:"hash,omitempty"`
	Removed bool   `json:"removed,omitempty"` // handed to the agent mid-turn; an attachment may follow
}

func (r *reader) readQueueOperation() {
	switch string(field(r.line.Data, "operation")) {
	case "enqueue":
		entry := queued{Seq: -1}
		body := strings.TrimSpace(contentText(rawField(r.line.Data, "content")))
		if body != "" && !strings.ContainsAny(body[:1], "<!") && !isSlashCommand(body) {
			entry = queued{Seq: r.position.Seq, Hash: xxhash.Sum64String(body)}
			r.emit(transcript.Prompt, body)
		}
		if startsWithTag(body, notificationTag) {
			r.readNotifications(body, true)
		}
		r.Queue = appendBounded(r.Queue, entry)
	case "dequeue": // a user record follows
		if i := slices.IndexFunc(r.Queue, queued.waiting); i >= 0 {
			r.retractQueued(i)
		}
	case "remove":
		if i := slices.IndexFunc(r.Queue, queued.waiting); i >= 0 {
			r.Queue[i].Removed = true
		}
	case "popAll": // taken back into the editor, so never sent
		for i := slices.IndexFunc(r.Queue, queued.waiting); i >= 0; i = slices.IndexFunc(r.Queue, queued.waiting) {
			r.retractQueued(i)
		}
	}
}

// isSlashCommand tells /review from a prompt that starts with a path.
func isSlashCommand(body string) bool {
	name, _, _ := strings.Cut(body, " ")
	return name[0] == '/' && !strings.ContainsAny(name[1:], "/.")
}

func (q queued) waiting() bool { return !q.Removed }

// deliverQueued retracts the enqueued copy of a prompt that has now arrived.
func (r *reader) deliverQueued(body string) {
	if len(r.Queue) == 0 {
		return
	}
	hash := xxhash.Sum64String(body)
	if i := slices.IndexFunc(r.Queue, func(q queued) bool { return q.Hash == hash }); i >= 0 {
		r.retractQueued(i)
	}
	if r.record.kind.Is("user") {
		// A new turn has begun, so the same words from here on are said anew.
		r.Queue = slices.DeleteFunc(r.Queue, func(q queued) bool { return q.Removed })
	}
}

func (r *reader) retractQueued(i int) {
	if seq := r.Queue[i].Seq; seq >= 0 {
		r.batch.Retracted = append(r.batch.Retracted, seq)
	}
	r.Queue = slices.Delete(r.Queue, i, i+1)
}
