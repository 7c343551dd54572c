// Package fixes owns the answer to "how did we get past this error?".
//
// A fix is an error that a command gave, and the later run that passed (pair.go). Of what happened
// in between, it picks what most likely did the curing, and what the agent said of the cause
// (cure.go, diagnosis.go). That is a record, and no proof.
package fixes

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/text/verdict"
	"lore/internal/transcript"
)

// A Fix is an error that a command gave in a thread, and how that command came to pass.
type Fix struct {
	SessionID string `json:"session_id"`
	ShortID   string `json:"short_id"`
	scope.Author
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Dir         string `json:"cwd"` // where the session began
	Subagent    string `json:"subagent_id,omitempty"`

	Command  string        `json:"command"`
	Error    string        `json:"error"`    // its headline, or the error in its output that was asked about
	Failures int           `json:"failures"` // with that error, before it passed
	FailedAt scope.Instant `json:"failed_at"`
	PassedAt scope.Instant `json:"passed_at"`
	FailedID string        `json:"failed_message_id"`
	PassedID string        `json:"passed_message_id"`

	// PassedCommand is the command that passed, which may do more than the one that failed.
	PassedCommand string `json:"passed_command"`

	CuredBy     Remedy `json:"cured_by"`
	Cure        []Step `json:"cure"` // the likeliest first
	Diagnosis   string `json:"diagnosis,omitempty"`
	DiagnosisID string `json:"diagnosis_message_id,omitempty"`

	// Seen counts the times that the error came up and was got past. This is the newest good example.
	Seen         int `json:"times_seen"`
	SeenSessions int `json:"sessions_seen"`

	Steps        []Step  `json:"steps"` // all between the failure and the pass
	EarlierSteps int     `json:"earlier_steps_left_out"`
	Likeness     float64 `json:"likeness,omitempty"` // to the error asked about, up to 1

	session        int64
	signature      uint64
	failed, passed activity.Ref

	// reruns are the seqs of the runs of its command that failed, with this error or another.
	reruns []int64

	// The cure lies after the error's last run, up to the first that did not have it.
	lastSeen, gone int64

	asked *failure.Error // the one in its output that is like the question
}

// A Remedy is the kind of thing that came between an error and its passing.
type Remedy string

// The remedies.
const (
	ByEdit           Remedy = "edit"
	ByCommand        Remedy = "command"         // another, such as go mod tidy
	ByChangedCommand Remedy = "changed-command" // the one that failed, put differently
	Unclear          Remedy = "unclear"         // much was done, and none of it seems to bear on the error
	ByRetry          Remedy = "retry"           // nothing that the transcript shows
)

// A Step is an edit that succeeded, or another command, between a failure and its pass.
type Step struct {
	Action    transcript.Action  `json:"action"`
	Outcome   transcript.Outcome `json:"outcome"`
	Verdict   verdict.Verdict    `json:"verdict"`
	MessageID string             `json:"message_id"`
	Text      string             `json:"text"` // the command, or the path and then the diff

	// Excerpt is, for a cure, the few lines of its diff or its script that bear most on the error.
	Excerpt []string `json:"excerpt,omitempty"`

	seq int64
}

// OtherSteps counts the steps that are no part of the cure.
func (f *Fix) OtherSteps() int {
	others := f.EarlierSteps
	for _, step := range f.Steps {
		if !slices.ContainsFunc(f.Cure, func(cure Step) bool { return cure.seq == step.seq }) {
			others++
		}
	}
	return others
}

// A Listing is the answer.
type Listing struct {
	Scope   scope.Description `json:"scope"`
	Fixes   []*Fix            `json:"fixes"`
	LeftOut int               `json:"left_out"`
}

// Find returns the fixes of errors like text, the likest first; with no text, the newest. It gives
// each error once.
func Find(tx *store.Tx, in *scope.Scope, text string, limit top.Limit) (*Listing, error) {
	failing, err := activity.WithFailures(tx, in)
	if err != nil {
		return nil, err
	}
	var found []*Fix
	err = activity.EachWith(tx, failing, NewJob, func(_ *activity.Session, own []*Fix) { found = append(found, own...) })
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) != "" {
		if found, err = keepAlike(tx, found, text); err != nil {
			return nil, err
		}
	} else { // a count, or a runner's last line, is all that the pipe let through of these
		found = slices.DeleteFunc(found, func(f *Fix) bool { return !failure.GradeIn(f.signature).IsTelling() })
	}
	listing := &Listing{Scope: in.Describe(), Fixes: []*Fix{}}
	groups := groupRepeats(found)
	for i, group := range groups {
		if limit > 0 && len(listing.Fixes) == int(limit) {
			listing.LeftOut = len(groups) - i
			break
		}
		example, err := bestExample(tx, group)
		if err != nil {
			return nil, err
		}
		if example != nil {
			listing.Fixes = append(listing.Fixes, example)
		}
	}
	return listing, nil
}

// Newest orders fixes by when they failed, the last first.
func Newest(a, b *Fix) int {
	return cmp.Or(cmp.Compare(b.FailedAt, a.FailedAt), cmp.Compare(b.failed.Seq, a.failed.Seq), cmp.Compare(a.session, b.session))
}

// worth is 0 for a fix that has no error to tell of, or no cure.
func (f *Fix) worth() int {
	if f.CuredBy == ByRetry || !failure.GradeIn(f.signature).IsTelling() {
		return 0
	}
	return 1
}

// groupRepeats puts the fixes of each error together. The best come first, of the groups and in each.
func groupRepeats(all []*Fix) (groups [][]*Fix) {
	slices.SortFunc(all, func(a, b *Fix) int {
		return cmp.Or(cmp.Compare(b.Likeness, a.Likeness), cmp.Compare(b.worth(), a.worth()), Newest(a, b))
	})
	indexOf := map[uint64]int{}
	for _, fix := range all {
		at, isKnown := indexOf[fix.signature]
		if !isKnown || !failure.GradeIn(fix.signature).IsTelling() { // "1 failed" is not one error
			at, groups = len(groups), append(groups, nil)
			indexOf[fix.signature] = at
		}
		groups[at] = append(groups[at], fix)
	}
	return groups
}

// bestExample describes the first of a group whose cure is clear, and counts the others in it. It
// returns nil if there is none.
func bestExample(tx *store.Tx, group []*Fix) (*Fix, error) {
	const mostTries = 5
	sessions := map[int64]bool{}
	for _, fix := range group {
		sessions[fix.session] = true
	}
	for _, fix := range group[:min(len(group), mostTries)] {
		if err := Describe(tx, []*Fix{fix}); err != nil {
			return nil, err
		}
		if fix.CuredBy != Unclear {
			fix.Seen, fix.SeenSessions = len(group), len(sessions)
			return fix, nil
		}
	}
	return nil, nil
}
