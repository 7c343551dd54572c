package graph

import (
	"cmp"
	"slices"

	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
	"lore/internal/transcript"
)

// A Fix is an error-resolution edge: a command failed, and later in that thread the same
// command passed. It shows what happened in between, not that any of it was the cause.
type Fix struct {
	SessionID   string `json:"session_id"`
	ShortID     string `json:"short_id"`
	Project     string `json:"project"`
	ProjectPath string `json:"project_path"`
	Subagent    string `json:"subagent_id,omitempty"`

	Command  string        `json:"command"`
	Error    string        `json:"error"`    // its headline
	Failures int           `json:"failures"` // with that error, before it passed
	FailedAt scope.Instant `json:"failed_at"`
	PassedAt scope.Instant `json:"passed_at"`
	FailedID string        `json:"failed_message_id"`
	PassedID string        `json:"passed_message_id"`

	Steps        []FixStep `json:"steps"`
	EarlierSteps int       `json:"earlier_steps_left_out"`
	Likeness     float64   `json:"likeness,omitempty"` // to the error asked about, up to 1

	session        int64
	failed, passed activity.Ref
	attempts       *attempts
}

// attempts are the failures of one command since it last passed.
type attempts struct {
	seqs    map[int64]bool
	byError map[uint64]*Fix
}

// A FixStep is an edit that succeeded, or another command, between a failure and its pass.
type FixStep struct {
	Action    transcript.Action  `json:"action"`
	Outcome   transcript.Outcome `json:"outcome"`
	MessageID string             `json:"message_id"`
	Text      string             `json:"text"` // the command, or the path and then the diff
}

// maxFixSteps keeps the steps nearest to the pass.
const maxFixSteps = 100

// repositories says which repository each place is in, where git has said so. The same
// words in another repository are another command.
type repositories map[int64]string

func loadRepositories(tx *store.Tx) (repositories, error) {
	r := repositories{}
	var place int64
	return r, tx.Each("SELECT id, project FROM place JOIN workdir ON path = dir WHERE from_git", func(row store.Row) error {
		err := row.Scan(&place)
		r[place] = string(row.Bytes(1))
		return err
	})
}

// resolutions returns a session's fixes, without their texts. Each different error that a
// command gave on its way to passing has one. The pass must count; the failure may be
// history that a fork copied, or older than the scope.
func (r repositories) resolutions(s *activity.Session) (fixes []*Fix) {
	type command struct {
		source             int64
		thread, repository string
		input              uint32
	}
	failing := map[command]*attempts{}
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Action != transcript.Shell {
			continue
		}
		key := command{step.Source, step.Thread, r[step.Place], step.Input}
		switch tried := failing[key]; {
		case step.Outcome == transcript.Failed:
			if tried == nil {
				tried = &attempts{map[int64]bool{}, map[uint64]*Fix{}}
				failing[key] = tried
			}
			tried.seqs[step.Seq] = true
			if tried.byError[step.Error] == nil {
				tried.byError[step.Error] = &Fix{Subagent: step.Thread, FailedAt: scope.Instant(step.Time), session: s.Row, failed: step.Ref(), attempts: tried}
			}
			tried.byError[step.Error].Failures++
		case step.Outcome == transcript.Succeeded && tried != nil:
			for _, fix := range tried.byError {
				fix.PassedAt, fix.passed = scope.Instant(step.Time), step.Ref()
				if step.Counts {
					fixes = append(fixes, fix)
				}
			}
			delete(failing, key)
		}
	}
	return fixes
}

func newestFix(a, b *Fix) int {
	return cmp.Or(cmp.Compare(b.FailedAt, a.FailedAt), cmp.Compare(b.failed.Seq, a.failed.Seq), cmp.Compare(a.session, b.session))
}

func describeFixes(tx *store.Tx, fixes []*Fix) error {
	rows := make([]int64, len(fixes))
	for i, fix := range fixes {
		rows[i] = fix.session
	}
	sessions, err := session.ByRow(tx, rows)
	if err != nil {
		return err
	}
	for _, fix := range fixes {
		if err := fix.describe(tx, sessions[fix.session]); err != nil {
			return err
		}
	}
	return nil
}

func (f *Fix) describe(tx *store.Tx, of session.Summary) error {
	f.SessionID, f.ShortID, f.Project, f.ProjectPath = of.ID, of.ShortID, of.Project, of.ProjectPath
	failed, err := f.failed.Text(tx)
	if err != nil {
		return err
	}
	passed, err := f.passed.Text(tx)
	if err != nil {
		return err
	}
	f.Command, f.Error, f.FailedID, f.PassedID = failed.Text, failure.Headline(failed.Output), failed.ID, passed.ID
	type between struct {
		FixStep
		seq int64
	}
	steps, err := store.All(tx, `SELECT p.seq, action, outcome FROM (SELECT * FROM placement WHERE source_id = ? AND seq > ? AND seq < ?) p
		CROSS JOIN message m ON m.id = p.message_id
		WHERE p.thread = ? AND (action IN ('edit', 'write') AND outcome = 'ok' OR action = 'shell' AND outcome <> 'refused') ORDER BY p.seq`,
		func(b *between) []any { return []any{&b.seq, &b.Action, &b.Outcome} }, f.failed.Source, f.failed.Seq, f.passed.Seq, f.Subagent)
	if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(b between) bool { return f.attempts.seqs[b.seq] })
	f.Steps, f.EarlierSteps = []FixStep{}, max(0, len(steps)-maxFixSteps)
	for _, step := range steps[f.EarlierSteps:] {
		text, err := activity.Ref{Source: f.failed.Source, Seq: step.seq}.Text(tx)
		if err != nil {
			return err
		}
		step.MessageID, step.Text = text.ID, text.Text
		f.Steps = append(f.Steps, step.FixStep)
	}
	return nil
}
