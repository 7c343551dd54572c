package graph

import (
	"slices"

	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/index/title"
	"lore/internal/store"
	"lore/internal/text/redact"
)

// QuietCommits returns the commits of a session for which git printed no hash, as with --quiet. A
// [Lineage] lacks them. Each has the subject that its command gave, if that can be told.
func QuietCommits(tx *store.Tx, session int64) ([]*Made, error) {
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	var quiet []*Made
	err = activity.Each(tx, everything.Only([]int64{session}), func(s *activity.Session) {
		for step := range s.Calls() {
			hasHash := slices.ContainsFunc(step.Made, func(m activity.Made) bool { return !m.IsPullRequest() })
			if step.Git&activity.Commits != 0 && !hasHash {
				quiet = append(quiet, &Made{Timestamp: scope.Instant(step.Time), ref: step.Ref()})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, m := range quiet {
		call, err := m.ref.Text(tx)
		if err != nil {
			return nil, err
		}
		m.MessageID = call.ID
		if subjects := title.SubjectsGiven(redact.Text(call.Text)); len(subjects) > 0 {
			m.Subject = subjects[0]
		}
	}
	return quiet, nil
}
