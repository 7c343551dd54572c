package revision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/activity"
	"lore/internal/index/original"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A history is the calls on one file, the oldest first.
type history struct {
	file    *activity.File
	isNamed bool
	steps   []step
	scope   *scope.Scope
	records *records
}

// A step is a call that read or changed the file, or that has no result. A fork's copy of a call
// is the same step.
type step struct {
	original.Placement
	message, session, at, order int64
	path, action, outcome       string
	uid, callID, tool, thread   string
	twin                        int // how many earlier steps have the same ids
	previous, lastWrite         int // the step that this one builds on, and the last write of its path; or -1

	// These are filled in as they are needed.
	record      *record
	found, left *outline
}

func (s *step) changes() bool   { return s.action != string(transcript.Read) }
func (s *step) isPending() bool { return s.outcome == string(transcript.Pending) }

func (s *step) versionID(isFound bool) string {
	return fmt.Sprintf("%08x", uint32(xxhash.Sum64(fmt.Appendln(nil, s.uid, s.callID, s.twin, isFound))))
}

func load(tx *store.Tx, q Query) (*history, error) {
	file, isNamed, err := findFile(tx, q)
	if err != nil {
		return nil, err
	}
	steps, err := store.All(tx, `SELECT m.id, session_id, at, f.path, t.action, outcome, packed_uid, call_id, tool, thread, `+original.PlacementColumns+`
		FROM file f CROSS JOIN file_touch t ON file_id = f.id CROSS JOIN message m ON m.id = message_id CROSS JOIN source ON source.id = source_id
		WHERE project = ? AND relative_path = ? AND (t.action IN ('edit', 'write') AND outcome IN ('ok', 'pending') OR t.action = 'read' AND outcome = 'ok')`,
		func(s *step) []any {
			return append([]any{&s.message, &s.session, &s.at, &s.path, &s.action, &s.outcome, (*store.PackedUID)(&s.uid), &s.callID, &s.tool, &s.thread}, s.Fields()...)
		}, file.ProjectPath, file.Path)
	h := &history{file, isNamed, withoutUnfinishedCopies(steps), q.Scope, newRecords(tx, q)}
	h.sort()
	h.link()
	return h, err
}

// withoutUnfinishedCopies drops a call that a fork copied before its result came.
func withoutUnfinishedCopies(steps []step) []step {
	finished := map[[2]string]bool{}
	for i := range steps {
		if s := &steps[i]; !s.isPending() && s.callID != "" {
			finished[[2]string{s.uid, s.callID}] = true
		}
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.isPending() && finished[[2]string{s.uid, s.callID}] })
}

// sort goes by time, but keeps the order of each source, in which times can step back.
func (h *history) sort() {
	slices.SortFunc(h.steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Seq, b.Seq)) })
	for i := range h.steps {
		s := &h.steps[i]
		s.order = s.at
		if i > 0 && h.steps[i-1].Source == s.Source {
			s.order = max(s.at, h.steps[i-1].order)
		}
	}
	slices.SortFunc(h.steps, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Seq, b.Seq))
	})
}

// link gives each worktree a line of its own, which starts from the last step of any. A call
// without a result may never have run, so only another such call builds on it.
func (h *history) link() {
	type line struct{ last, lastFinished, lastWrite int }
	lines, twins, lastFinished := map[string]*line{}, map[[2]string]int{}, -1
	for i := range h.steps {
		s := &h.steps[i]
		ids := [2]string{s.uid, s.callID}
		s.twin = twins[ids]
		twins[ids]++
		l := lines[s.path]
		if l == nil {
			l = &line{lastFinished, lastFinished, -1}
			lines[s.path] = l
		}
		s.previous, s.lastWrite, l.last = l.last, l.lastWrite, i
		if s.isPending() {
			continue
		}
		s.previous, l.lastFinished, lastFinished = l.lastFinished, i, i
		if s.action == string(transcript.Write) {
			l.lastWrite = i
		}
	}
}

// changeBefore returns the last change that a step builds on, or -1.
func (h *history) changeBefore(i int) int {
	last := h.steps[i].previous
	for last >= 0 && !h.steps[last].changes() {
		last = h.steps[last].previous
	}
	return last
}

// changesInScope returns indexes of steps, the newest first.
func (h *history) changesInScope() (changes []int) {
	for i := range slices.Backward(h.steps) {
		if s := &h.steps[i]; s.changes() && h.scope.HasSession(s.session) && h.scope.HasPlace(s.Place) && h.scope.HasTime(s.at) {
			changes = append(changes, i)
		}
	}
	return changes
}

func (h *history) recordOf(i int) *record {
	s := &h.steps[i]
	if s.record == nil {
		s.record = h.records.read(s)
	}
	return s.record
}
