package claude

import (
	"errors"
	"slices"

	"lore/internal/transcript"
)

// A call and its result are separate lines, in either order and any distance apart.
// Whichever comes first is emitted alone and remembered by its place in the file;
// the other replaces it with the joined message.

// A half is a call without its result so far, or a result without its call.
type half struct {
	ID       string              `json:"id"`
	Position transcript.Position `json:"at"`
	Offset   int64               `json:"offset"`
	Length   int                 `json:"length"`
	Line     int64               `json:"line"`

	batch *transcript.Batch // where a call still is, if that has not been handed on
	index int
}

var errChanged = errors.New("the file changed while it was being read")

func (r *reader) currentHalf(id string, at transcript.Position) half {
	return half{ID: id, Position: at, Offset: r.line.Offset, Length: len(r.line.Data), Line: r.line.Number}
}

// takeHalf removes the newest half with that id, since some gateways reuse ids.
func takeHalf(halves *[]half, id string) (half, bool) {
	for i, h := range slices.Backward(*halves) {
		if h.ID == id {
			*halves = slices.Delete(*halves, i, i+1)
			return h, true
		}
	}
	return half{}, false
}

func (r *reader) openCall(call transcript.Message) {
	if call.Call.ID != shellEscapeID {
		if early, ok := takeHalf(&r.Results, call.Call.ID); ok {
			r.batch.Retracted = append(r.batch.Retracted, early.Position.Seq)
			r.join(len(r.batch.Messages), call, r.rereadResult(early))
			return
		}
	}
	waiting := r.currentHalf(call.Call.ID, call.Position)
	waiting.batch, waiting.index = r.batch, len(r.batch.Messages)
	r.Calls = appendBounded(r.Calls, waiting)
	r.batch.Messages = append(r.batch.Messages, call)
}

func (r *reader) closeCall(id string, res result) {
	res.uid, res.offset = r.uidOf(&r.record, r.line.Number), r.line.Offset
	switch waiting, ok := takeHalf(&r.Calls, id); {
	case !ok:
		alone := r.nextMessage(transcript.Tool, "")
		alone.Call = transcript.Call{ID: id, Action: transcript.Other}
		res.applyTo(&alone.Call)
		r.Results = appendBounded(r.Results, r.currentHalf(id, alone.Position))
		index := len(r.batch.Messages)
		r.batch.Messages = append(r.batch.Messages, alone)
		isRestated := r.readResultReport(&alone.Call, res)
		r.batch.Messages[index].IsRestated = isRestated
	case waiting.batch == r.batch:
		r.join(waiting.index, r.batch.Messages[waiting.index], res)
	default:
		r.join(len(r.batch.Messages), r.rereadCall(waiting), res)
	}
}

// join puts the completed call at index in the batch, then whatever the user or a subagent
// said in its result, as messages of their own.
func (r *reader) join(index int, call transcript.Message, res result) {
	answer := res.applyTo(&call.Call)
	if len(call.Files) == 1 {
		call.Files[0].Evidence = res.evidence
	}
	if index == len(r.batch.Messages) {
		r.batch.Messages = append(r.batch.Messages, call)
	} else {
		r.batch.Messages[index] = call
	}
	r.emitFromResult(res, transcript.Answer, answer)
	r.emitFromResult(res, transcript.Answer, res.notes)
	writtenType, written := writtenInOutput(&call.Call)
	r.emitFromResult(res, writtenType, written)
	isRestated := written != "" || r.readResultReport(&call.Call, res)
	r.batch.Messages[index].IsRestated = isRestated
}

func (r *reader) emitFromResult(res result, t transcript.Type, body string) {
	if body != "" {
		m := r.nextMessage(t, body)
		m.UID, m.Offset = res.uid, res.offset
		r.batch.Messages = append(r.batch.Messages, m)
	}
}

// reread scans an earlier line again and finds the block that h stands for.
func (r *reader) reread(h half) (*record, *block) {
	rec := &record{}
	data := make([]byte, h.Length)
	_, err := r.file.ReadAt(data, h.Offset)
	if err != nil || rec.scan(data) != nil {
		r.err = errChanged
	}
	for i, b := range slices.Backward(rec.message.blocks) {
		if b.id.String() == h.ID && (b.kind.Is("tool_use") || b.kind.Is("tool_result")) {
			return rec, &rec.message.blocks[i]
		}
	}
	return rec, &block{}
}

func (r *reader) rereadCall(h half) transcript.Message {
	rec, b := r.reread(h)
	call := transcript.Message{Position: h.Position, Offset: h.Offset, UID: r.uidOf(rec, h.Line), Type: transcript.Tool}
	if h.ID == shellEscapeID {
		describeShellEscape(&call, joinBlocks(rec.message.blocks, "text"))
	} else {
		describeCall(&call, b)
	}
	return call
}

func (r *reader) rereadResult(h half) result {
	rec, b := r.reread(h)
	res := r.toolResult(rec, b)
	res.uid, res.offset = r.uidOf(rec, h.Line), h.Offset
	return res
}
