package graph

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/git"
	"lore/internal/text/redact"
)

// A Made is a commit or a pull request, with the message that made it.
type Made struct {
	Commit      string `json:"commit,omitempty"` // its hash as git printed it, if it did
	Subject     string `json:"subject,omitempty"`
	PullRequest int    `json:"pull_request,omitempty"`
	URL         string `json:"url,omitempty"`

	Session   session.Summary `json:"session"`
	MessageID string          `json:"message_id"`
	Timestamp scope.Instant   `json:"timestamp"`

	name activity.Made
	ref  activity.Ref
}

// madeIn returns what a session made, each once, without their texts.
func madeIn(s *activity.Session) (made []*Made) {
	for i := range s.Steps {
		step := &s.Steps[i]
		for _, name := range step.Made {
			if step.Counts && !slices.ContainsFunc(made, func(m *Made) bool { return m.name == name }) {
				made = append(made, newMade(s, step, name))
			}
		}
	}
	return made
}

func newMade(s *activity.Session, step *activity.Step, name activity.Made) *Made {
	m := &Made{Commit: string(name), Session: session.Summary{Row: s.Row}, Timestamp: scope.Instant(step.Time), name: name, ref: step.Ref()}
	if name.IsPullRequest() {
		m.Commit, m.URL = "", string(name)
		m.PullRequest, _ = strconv.Atoi(path.Base(m.URL)) // a client's link may end in no number
	}
	return m
}

func describeMade(tx *store.Tx, made []*Made) error {
	slices.SortStableFunc(made, func(a, b *Made) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	rows := make([]int64, len(made))
	for i, m := range made {
		rows[i] = m.Session.Row
	}
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	for _, m := range made {
		text, err := m.ref.Text(tx)
		if err != nil {
			return err
		}
		m.Session, m.MessageID = sessions[m.Session.Row], text.ID
		for line := range strings.Lines(text.Output) {
			if name, subject := activity.ParseMade(line); name == m.name && subject != "" {
				m.Subject = subject
			}
		}
	}
	return nil
}

// A Wanted is a commit or a pull request that is asked about.
type Wanted struct {
	hash, number, url string
}

// WantCommit reads a hash, or its start.
func WantCommit(hash string) (Wanted, error) {
	const shortest = 4
	hash = strings.ToLower(hash)
	if len(hash) < shortest || strings.Trim(hash, "0123456789abcdef") != "" {
		return Wanted{}, fmt.Errorf("%q is no commit's hash; give at least its first 4 characters", hash)
	}
	return Wanted{hash: hash}, nil
}

// WantPullRequest reads a number or a URL.
func WantPullRequest(name string) (Wanted, error) {
	for url := name; strings.Contains(url, "/"); url = url[:strings.LastIndexAny(url, "/#?")] { // it may be of one of its tabs
		if made, _ := activity.ParseMade(url); made != "" {
			return Wanted{number: path.Base(url), url: url}, nil
		}
	}
	number, err := strconv.ParseUint(strings.TrimLeft(name, "#!"), 10, 31)
	if err != nil {
		return Wanted{}, errors.New(strconv.Quote(name) + " is no pull request; give its number or its URL")
	}
	return Wanted{number: strconv.FormatUint(number, 10)}, nil
}

func (w Wanted) String() string {
	if w.hash != "" {
		return "commit " + w.hash
	}
	return "pull request " + w.number
}

func (w Wanted) is(m *Made) bool {
	if w.hash != "" {
		return m.Commit != "" && (strings.HasPrefix(m.Commit, w.hash) || strings.HasPrefix(w.hash, m.Commit))
	}
	return m.URL != "" && path.Base(m.URL) == w.number && (w.url == "" || strings.EqualFold(w.url, m.URL))
}

// Makers are who made a commit or a pull request.
type Makers struct {
	Scope   scope.Description `json:"scope"`
	Made    []*Made           `json:"made"`
	LeftOut int               `json:"left_out"`

	// BySubject says that no session printed the hash, as after a rebase, and that these made a
	// commit with its subject.
	BySubject bool `json:"matched_by_subject"`
}

// FindMakers returns the messages that made something, oldest first. A hash that none printed is
// looked up in the repository at dir, unless that is "".
func FindMakers(tx *store.Tx, in *scope.Scope, w Wanted, dir string, limit top.Limit) (*Makers, error) {
	const shortHash = 7
	sessions, err := activity.SessionsThatName(tx, cmp.Or(w.hash[:min(len(w.hash), shortHash)], "/"+w.number))
	if err != nil {
		return nil, err
	}
	var made []*Made
	err = activity.Each(tx, in.Only(sessions), func(s *activity.Session) {
		made = append(made, slices.DeleteFunc(madeIn(s), func(m *Made) bool { return !w.is(m) })...)
	})
	if err != nil {
		return nil, err
	}
	bySubject := len(made) == 0 && w.hash != "" && dir != ""
	if bySubject {
		made, err = madeWithSubjectOf(tx, in, w.hash, dir)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(made, func(a, b *Made) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	list := top.First(made, limit.Or(10))
	return &Makers{in.Describe(), list.Items, list.LeftOut, bySubject && len(made) > 0}, describeMade(tx, list.Items)
}

// madeWithSubjectOf goes by the subject and the author's date, which rebasing and amending keep.
func madeWithSubjectOf(tx *store.Tx, in *scope.Scope, hash, dir string) (made []*Made, err error) {
	const before, after = 15 * 60 * 1000, 60 * 1000 // a command may run tests before it commits
	date, subject, _ := strings.Cut(git.Repo{Dir: dir}.Value("show", "--no-patch", "--no-show-signature", "--format=%at %s", hash+"^{commit}", "--"), " ")
	seconds, _ := strconv.ParseInt(date, 10, 64)
	subject = redact.Text(subject)
	if subject == "" {
		return nil, nil
	}
	then := *in
	then.From, then.To = max(in.From, 1000*seconds-before), min(in.To, 1000*seconds+after)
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

// NarrowTo keeps, of a scope's sessions, those that made something. They need not have done so in its period.
func NarrowTo(tx *store.Tx, in *scope.Scope, w Wanted, dir string) (bySubject bool, err error) {
	makers, err := FindMakers(tx, in.During(scope.Period{}), w, dir, top.All)
	if err != nil {
		return false, err
	}
	var rows []int64
	for _, m := range makers.Made {
		rows = append(rows, m.Session.Row)
	}
	in.KeepSessions(rows, "no session is known to have made %s", w.String())
	in.WithoutWritten = true
	return makers.BySubject, nil
}
