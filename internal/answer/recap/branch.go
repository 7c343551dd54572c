package recap

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// A Standing is where the work on a branch stands. Its texts are redacted, and each is one short line
// that may be empty.
type Standing struct {
	// IsShared says that the branch takes work of every kind, as main does. All here is then of the last
	// session alone, which may have nothing to do with the next.
	IsShared bool

	// WentOnTo is set if the last sessions only passed through, as one does that begins on main and then
	// makes a branch. All here is then of the last one's work on that other branch.
	WentOnTo string

	Goal      string
	Last      session.Summary
	LastAsked string
	StoppedAt string   // from the last reply, with its closing question
	Open      []Item   // the oldest session's first
	Files     []string // changed, within the project; the last session's first
}

// OfBranch returns where a branch of the scope's project stands, or nil if no session worked there but
// the one with the given id. It reads only the first and last few, and runs no git.
func OfBranch(tx *store.Tx, in *scope.Scope, branch, exceptSession string) (*Standing, error) {
	h, at := newHistory(tx, in), place{branch: named(branch)}
	visits, err := visitsTo(tx, in, at.branch, exceptSession)
	if err != nil {
		return nil, err
	}
	h.visits[at] = visits
	recent, err := h.lastStints(at)
	if err != nil || len(recent) == 0 {
		return nil, err
	}
	last := recent[len(recent)-1]
	standing := &Standing{IsShared: isShared(at.branch), Last: last.Summary}
	standing.LastAsked, standing.StoppedAt = last.lastWords()
	for _, s := range slices.Backward(recent) {
		standing.Files = s.appendFiles(standing.Files, nil) // what was taken back may be a dead end
		h.visits[place{s.ProjectPath, at.branch}] = visits
	}
	if last.branch != at.branch { // later sessions there are not read, so nothing is claimed to be open
		standing.WentOnTo, standing.Goal = last.branch, bestGoal(last.branch, recent).text
		return standing, h.readError()
	}
	standing.Open, err = h.stillOpen(recent)
	if err != nil {
		return nil, err
	}
	var first []*stint
	if !standing.IsShared {
		first, err = h.firstStints(at, int64(last.StartedAt))
		if err != nil {
			return nil, err
		}
	}
	standing.Goal = bestGoal(at.branch, together(first, recent)).text
	return standing, h.readError()
}

// lastFew is how many of a branch's last sessions are read at the most.
const lastFew = 3

// visitsTo lists the scope's sessions on one branch, the oldest first. A shared branch may have thousands,
// so there it takes the last few that ended on it, if any did.
func visitsTo(tx *store.Tx, in *scope.Scope, branch, exceptSession string) ([]visit, error) {
	fields := func(v *visit) []any { return []any{&v.session, &v.startedAt, &v.endedAt} }
	ofProjects, project, err := session.InProjects(in.Projects, "?4")
	if err != nil {
		return nil, err
	}
	args := []any{branch, cmp.Or(branch, "HEAD"), exceptSession, project}
	if isShared(branch) {
		visits, err := store.All(tx, `SELECT id, started_at, ended_at FROM session WHERE branch IN (?1, ?2) AND key <> ?3
			AND `+ofProjects+" ORDER BY ended_at DESC, key LIMIT ?5", fields, append(args, lastFew)...)
		if err != nil || len(visits) > 0 {
			slices.Reverse(visits)
			return visits, err
		}
	}
	return store.All(tx, `SELECT id, started_at, ended_at FROM session NOT INDEXED WHERE key <> ?3 AND `+ofProjects+`
		AND id IN (SELECT session_id FROM source_place CROSS JOIN source ON source.id = source_id
		WHERE place_id IN (SELECT id FROM place WHERE branch IN (?1, ?2))) ORDER BY started_at, key`, fields, args...)
}

// lastStints returns the last two on a branch in which there was work, the older first, or on a shared
// branch only the last. If the last sessions have none there, it returns the one that they went on to.
func (h *history) lastStints(at place) (stints []*stint, err error) {
	wanted := 2
	if isShared(at.branch) {
		wanted = 1
	}
	visits := slices.Clone(h.visits[at])
	slices.SortStableFunc(visits, func(a, b visit) int { return cmp.Compare(b.endedAt, a.endedAt) })
	var elsewhere []*stint
	for i := 0; i < min(len(visits), lastFew) && len(stints) < wanted; i++ {
		loaded, err := h.load([]int64{visits[i].session})
		if err != nil {
			return nil, err
		}
		for _, s := range loaded[0].stints {
			switch {
			case !s.has(isWork):
			case s.branch == at.branch:
				stints = slices.Insert(stints, 0, s)
			case elsewhere == nil && s.endsSession():
				elsewhere = []*stint{s}
			}
		}
	}
	if len(stints) == 0 {
		return elsewhere, nil
	}
	return stints, nil
}

// lastWords returns the stint's last request, and how far the agent got with it.
func (s *stint) lastWords() (asked, stoppedAt string) {
	turns := s.turns()
	turn := turns[len(turns)-1]
	if r := s.trail.Behind(&turn[0]); r != nil {
		asked = intent.Shorten(s.wordsOf(r), longestItem)
	}
	for i := range slices.Backward(turn) {
		switch step := &turn[i]; {
		case step.Thread != "" || step.Cue == intent.HandedPlan:
		case step.Type == transcript.Plan:
			return asked, planned(s.log.Text(step).Text)
		case step.Type == transcript.Reply:
			text := s.log.Text(step).Text
			question := intent.ClosingQuestion(text)
			opening := intent.Shorten(strings.TrimSuffix(intent.Prose(text), question), longestItem)
			return asked, strings.TrimSpace(opening + " " + question)
		}
	}
	return asked, ""
}

// wordsOf returns a request as the user put it. A bare "yes" comes with what it accepted.
func (t *timeline) wordsOf(r *request.Request) string {
	reason := r.InLog(t.log)
	words := reason.Question().Text
	hasAccepted := reason.Accepted.Text != "" && strings.HasSuffix(words, reason.Accepted.Text)
	if reason.Kind == request.Plan || hasAccepted {
		return words
	}
	return intent.Gist(words)
}
