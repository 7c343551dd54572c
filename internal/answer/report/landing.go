package report

import (
	"slices"
	"strings"

	"lore/internal/answer/landed"
	"lore/internal/index/activity"
)

// A Landing is what became of the lines that some sessions added.
type Landing struct {
	landed.Lines
	Sessions        int  `json:"sessions"`         // that the lines are of
	UnknownSessions int  `json:"unknown_sessions"` // that changed files, and of which git cannot say
	IsUnfinished    bool `json:"unfinished,omitempty"`

	survey   *landed.Survey
	commits  map[string]heldIn // by hash
	commands []commitCommand
}

// A heldIn is a commit with lines of a project's sessions.
type heldIn struct {
	project string
	at      int64
}

// A commitCommand is a call that made a commit.
type commitCommand struct {
	project string
	at      int64
	printed []activity.Made
}

func newLanding(survey *landed.Survey) *Landing {
	return &Landing{IsUnfinished: survey.IsUnfinished, survey: survey, commits: map[string]heldIn{}}
}

// add counts a session, and returns its work, or nil if that is not known.
func (l *Landing) add(s *activity.Session, t activity.Totals) *landed.Work {
	for step := range s.Calls() {
		if step.Git&activity.Commits != 0 {
			l.commands = append(l.commands, commitCommand{s.Project, step.Time, slices.Clone(step.Made)})
		}
	}
	work := l.survey.BySession[s.Row]
	if work == nil {
		l.UnknownSessions += min(1, t.Edits)
		return nil
	}
	l.Sessions++
	l.Add(work.Lines)
	for _, c := range work.Commits {
		l.commits[c.Hash] = heldIn{s.Project, c.AuthoredAt}
	}
	return work
}

// CommitsByHand returns the hashes of the commits that hold some sessions' lines, and that none of their commands made.
func CommitsByHand(survey *landed.Survey, sessions []*activity.Session) map[string]bool {
	l := newLanding(survey)
	for _, s := range sessions {
		l.add(s, activity.Totals{})
	}
	return l.commitsByHand()
}

// commitsByHand is [CommitsByHand] for the sessions that were added.
// A command accounts for the commits whose hashes it printed or, failing that, for the first in its time.
func (l *Landing) commitsByHand() map[string]bool {
	isAgents := map[string]bool{}
	for _, command := range l.commands {
		var first string
		hasPrinted := false
		for hash, c := range l.commits {
			if slices.ContainsFunc(command.printed, func(made activity.Made) bool { return strings.HasPrefix(hash, string(made)) }) {
				isAgents[hash], hasPrinted = true, true
			}
			from, to := activity.CommandTimes(c.at)
			isInTime := c.project == command.project && from <= command.at && command.at < to
			if isInTime && !isAgents[hash] && (first == "" || c.at < l.commits[first].at) {
				first = hash
			}
		}
		if !hasPrinted && first != "" {
			isAgents[first] = true
		}
	}
	byHand := map[string]bool{}
	for hash := range l.commits {
		if !isAgents[hash] {
			byHand[hash] = true
		}
	}
	return byHand
}
