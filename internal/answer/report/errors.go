package report

import (
	"cmp"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/failure"
)

// An Error is the failures of one tool in one project that say the same thing, paths,
// numbers and hashes aside.
type Error struct {
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Tool        string `json:"tool"`
	Error       string `json:"error"` // the headline of the latest
	activity.Uses
	LastSeen scope.Instant `json:"last_seen"`

	signature uint64
	latest    activity.Ref
}

type errorKey struct {
	project, tool string
	signature     uint64
}

type errorCounts map[errorKey]*Error

func (counts errorCounts) add(s *activity.Session) {
	for step := range s.Calls() {
		if step.Verdict.Failed() {
			counts.addStep(s, step)
		}
	}
}

func (counts errorCounts) addStep(s *activity.Session, step *activity.Step) {
	e := entry(counts, errorKey{s.Project, step.Tool, step.Error})
	e.Add(s.Row)
	if scope.Instant(step.Time) >= e.LastSeen {
		e.LastSeen, e.latest = scope.Instant(step.Time), step.Ref()
	}
}

func (counts errorCounts) list(tx *store.Tx, isListed func(*Error) bool, limit top.Limit) (top.List[*Error], error) {
	var all []*Error
	for key, e := range counts {
		e.Project, e.ProjectPath, e.Tool, e.signature = project.Name(key.project), key.project, key.tool, key.signature
		if isListed(e) {
			all = append(all, e)
		}
	}
	list := top.Of(all, limit, func(a, b *Error) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(b.LastSeen, a.LastSeen), strings.Compare(a.ProjectPath, b.ProjectPath),
			strings.Compare(a.Tool, b.Tool), cmp.Compare(a.signature, b.signature))
	})
	for _, e := range list.Items {
		text, err := e.latest.Text(tx)
		if err != nil {
			return list, err
		}
		e.Error = failure.Headline(text.Output)
	}
	return list, nil
}
