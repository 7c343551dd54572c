package recap

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/store"
	"lore/internal/transcript"
)

// This file drops the tasks that nothing shows done, but that the work has moved on from.

// withoutOutdated drops a stint's tasks if its branch has had several commits since,
// or if the work was planned afresh on a sister branch.
func (h *history) withoutOutdated(s *stint, items []Item, later []*stint) ([]Item, error) {
	const several = 3
	isTask := func(item Item) bool { return item.Kind == Todo || item.Kind == Remaining }
	if isShared(s.branch) || !slices.ContainsFunc(items, isTask) {
		return items, nil
	}
	_, endedAt := s.times(isWork)
	committed := 0
	for _, next := range later {
		for step := range next.steps() {
			if committed < several && step.Time > endedAt && next.commitsWork(step) {
				committed++
			}
		}
	}
	if committed == several {
		return slices.DeleteFunc(items, isTask), nil
	}
	isReplanned, err := h.isReplanned(s, endedAt)
	if isReplanned {
		items = slices.DeleteFunc(items, isTask)
	}
	return items, err
}

// isReplanned reports whether a later session that was on a sister of a stint's branch made a plan or a list.
func (h *history) isReplanned(s *stint, endedAt int64) (bool, error) {
	const firstFew = 2 // this bounds a hook's time
	stem := stemOf(s.branch)
	alike, err := store.Column[string](h.tx, "SELECT DISTINCT branch FROM place WHERE branch <> ? AND instr(lower(branch), ?)", s.branch, stem)
	if err != nil {
		return false, err
	}
	sisters := slices.DeleteFunc(alike, func(branch string) bool { return !isSister(branch, stem) })
	if len(sisters) == 0 {
		return false, nil
	}
	names, err := json.Marshal(sisters)
	if err != nil {
		return false, err
	}
	rows, err := store.Column[int64](h.tx, `SELECT id FROM session WHERE project = ? AND started_at > ? AND messages > 0
		AND id IN (SELECT session_id FROM source_place CROSS JOIN source ON source.id = source_id
		WHERE +place_id IN (SELECT id FROM place WHERE branch IN (SELECT value FROM json_each(?)))) ORDER BY started_at, key LIMIT ?`,
		s.ProjectPath, endedAt, string(names), int64(firstFew))
	if err != nil {
		return false, err
	}
	sessions, err := h.load(rows)
	isPlan := func(step *activity.Step) bool { return step.Type == transcript.Plan }
	return slices.ContainsFunc(sessions, func(t *timeline) bool { return len(t.todos()) > 0 || t.any(0, len(t.log.Steps), isPlan) }), err
}

// stemOf returns what a branch's sisters have in their names too: its ticket, as "abc-12" of
// "kim/ABC-12-export", or else all of its last part.
func stemOf(branch string) string {
	const leastDigits = 2 // one is more often a version, or a second try
	name := strings.ToLower(path.Base(branch))
	key, rest, _ := strings.Cut(name, "-")
	number, _, _ := strings.Cut(rest, "-")
	if len(number) >= leastDigits && strings.Trim(number, "0123456789") == "" {
		return key + "-" + number
	}
	return name
}

// isSister reports whether a branch's name begins with a stem, as "export-2" does with "export".
func isSister(branch, stem string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(branch))+"-", stem+"-")
}
