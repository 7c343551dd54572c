package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/blame"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/text/redact"
)

// shortHash is how much of a hash git prints at the least.
const shortHash = 7

// Makers are who made a commit or a pull request, and who wrote its lines.
type Makers struct {
	Scope   scope.Description `json:"scope"`
	Made    []*Made           `json:"made"`
	LeftOut int               `json:"left_out"`

	// BySubject says that no session printed the hash, as after a rebase, and that some of these made a
	// commit with its subject.
	BySubject bool `json:"matched_by_subject"`

	// Lines is how many it adds or, if it adds none, removes. It is nil if no repository at hand has it.
	Lines *int `json:"lines,omitempty"`
}

// FindMakers returns the messages that made something, oldest first, and then the other sessions that
// wrote its lines, the greatest share first.
func FindMakers(tx *store.Tx, in *scope.Scope, w Wanted, here Here, limit top.Limit) (*Makers, error) {
	if w.fromHead != "" {
		work, ok := commitIn(git.Repo{Dir: here.Dir, OnlyReads: true}, w.fromHead)
		if !ok || here.Dir == "" {
			return nil, fmt.Errorf("there is no %s here; ask inside its repository, or give its hash", w)
		}
		w = Wanted{hash: work.Tip.Hash}
	}
	made, err := madeByName(tx, in, w)
	if err != nil {
		return nil, err
	}
	found := &Makers{Scope: in.Describe()}
	work, isAtHand, err := findWork(tx, in, w, here, made)
	if err != nil {
		return nil, err
	}
	if isAtHand && len(made) == 0 && w.hash != "" {
		made, err = madeWithSubjectOf(tx, in, work.Tip)
		if err != nil {
			return nil, err
		}
		found.BySubject = len(made) > 0
	}
	slices.SortStableFunc(made, oldestFirst)
	if isAtHand {
		shares, lines, err := blame.Authors(tx, work, here.UserHome)
		if err != nil {
			return nil, err
		}
		found.Lines, made = &lines, withShares(made, shares, in, w, work.Tip)
	}
	list := top.First(made, limit.Or(10))
	found.Made, found.LeftOut = list.Items, list.LeftOut
	return found, describeMade(tx, found.Made)
}

func oldestFirst(a, b *Made) int { return cmp.Compare(a.Timestamp, b.Timestamp) }

// madeByName returns the messages that printed the hash or the address.
func madeByName(tx *store.Tx, in *scope.Scope, w Wanted) (made []*Made, err error) {
	sessions, err := activity.SessionsThatName(tx, cmp.Or(w.hash[:min(len(w.hash), shortHash)], "/"+w.number))
	if err != nil {
		return nil, err
	}
	err = activity.Each(tx, in.Only(sessions), func(s *activity.Session) {
		made = append(made, slices.DeleteFunc(madeIn(s), func(m *Made) bool { return !w.is(m) })...)
	})
	return made, err
}

// madeWithSubjectOf goes by the subject and the author's date, which rebasing and amending keep.
func madeWithSubjectOf(tx *store.Tx, in *scope.Scope, wanted git.Commit) (made []*Made, err error) {
	subject := redact.Text(wanted.Subject)
	if subject == "" {
		return nil, nil
	}
	then := *in
	from, to := activity.CommandTimes(wanted.AuthoredAt)
	then.From, then.To = max(in.From, from), min(in.To, to)
	var commits []*Made
	err = activity.Each(tx, &then, func(s *activity.Session) {
		for step := range s.Calls() {
			if step.Git&activity.Commits != 0 {
				commits = append(commits, newMade(s, step, append(step.Made, "")[0]))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		text, err := commit.ref.Text(tx)
		if err != nil {
			return nil, err
		}
		if strings.Contains(text.Text, subject) || strings.Contains(text.Output, "] "+subject) {
			commit.Subject = subject
			made = append(made, commit)
		}
	}
	return made, nil
}

// withShares gives each maker its count of lines, and adds the sessions that only wrote some.
func withShares(made []*Made, shares []*blame.Share, in *scope.Scope, w Wanted, tip git.Commit) []*Made {
	for _, m := range made {
		m.MatchingLines = new(0)
	}
	for _, share := range shares {
		e, isMaker := share.Edit, false
		for _, m := range made {
			if m.Session.Row == e.Session {
				m.MatchingLines, isMaker = &share.Lines, true
			}
		}
		if isMaker || !in.HasSession(e.Session) || !in.HasPlace(e.Place) || !in.HasTime(e.Time) {
			continue
		}
		author := &Made{
			Commit: tip.Hash, Subject: redact.Text(tip.Subject), Session: session.Summary{Row: e.Session},
			Timestamp: scope.Instant(e.Time), MatchingLines: &share.Lines, ByLines: true, CommittedAt: scope.Instant(tip.AuthoredAt), ref: e.Ref,
		}
		if w.hash == "" {
			author.Commit, author.URL = "", w.url
			author.PullRequest, _ = strconv.Atoi(w.number) // it was read as a number
		}
		made = append(made, author)
	}
	return made
}

// NarrowTo keeps, of a scope's sessions, those that made something or wrote its lines. They need not
// have done so in its period.
func NarrowTo(tx *store.Tx, in *scope.Scope, w Wanted, here Here) (*Makers, error) {
	makers, err := FindMakers(tx, in.During(scope.Period{}), w, here, top.All)
	if err != nil {
		return nil, err
	}
	var rows []int64
	for _, m := range makers.Made {
		rows = append(rows, m.Session.Row)
	}
	in.KeepSessions(rows, "no session is known to have made %s", w.String())
	in.WithoutWritten = true
	in.Made = append(in.Made, w.String())
	return makers, nil
}
