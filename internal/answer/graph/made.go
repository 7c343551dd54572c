package graph

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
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

	// MatchingLines is how many of its lines the session wrote, where its repository is at hand.
	// ByLines says that nothing else ties the two, and that the message is the session's largest edit in it.
	MatchingLines *int `json:"matching_lines,omitempty"`
	ByLines       bool `json:"matched_by_lines,omitempty"`

	CommittedAt scope.Instant `json:"committed_at,omitzero"` // set with ByLines

	name activity.Made
	ref  activity.Ref
}

// Ref returns where its message is.
func (m *Made) Ref() activity.Ref { return m.ref }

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
	fromHead          string // such as HEAD~2, until its hash is known
}

// WantCommit reads a hash or its start, or a commit counted back from HEAD.
func WantCommit(hash string) (Wanted, error) {
	const shortest = 4
	if strings.TrimRight(hash, "~^0123456789") == "HEAD" {
		return Wanted{fromHead: hash}, nil
	}
	if len(hash) < shortest || strings.Trim(strings.ToLower(hash), "0123456789abcdef") != "" {
		return Wanted{}, fmt.Errorf("%q is no commit's hash; give at least its first 4 characters", hash)
	}
	return Wanted{hash: strings.ToLower(hash)}, nil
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
	if w.number == "" {
		return "commit " + w.hash + w.fromHead
	}
	return "pull request " + w.number
}

func (w Wanted) is(m *Made) bool {
	if w.hash != "" {
		return m.Commit != "" && (strings.HasPrefix(m.Commit, w.hash) || strings.HasPrefix(w.hash, m.Commit))
	}
	return m.URL != "" && path.Base(m.URL) == w.number && (w.url == "" || strings.EqualFold(w.url, m.URL))
}
