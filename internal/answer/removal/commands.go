package removal

import (
	"math"
	"slices"
	"strings"

	"lore/internal/index/activity"
	"lore/internal/index/edits"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/text/shell"
	"lore/internal/text/words"
)

// This file finds the reverts that agents ran, and what they undid, from the transcripts alone.

func (f *Finder) revertsByAgents(project string) (reverts []*Revert, err error) {
	const most = 20
	if f.commands == nil {
		if f.commands, err = revertCommands(f.tx); err != nil {
			return nil, err
		}
	}
	for _, r := range f.commands {
		if r.project != project || len(reverts) == most {
			continue
		}
		undone, err := f.editsUndoneBy(r)
		if err != nil {
			return nil, err
		}
		files, err := f.writtenBy(undone)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			r.Files[file.Relative] = Lines{Removed: file.Lines}
		}
		reverts = append(reverts, r)
	}
	return reverts, nil
}

// revertCommands returns the latest calls that made a commit by git revert, the newest first.
func revertCommands(tx *store.Tx) ([]*Revert, error) {
	const most = 300
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, err
	}
	postings, err := index.Postings("revert")
	if err != nil {
		return nil, err
	}
	var rows []int64
	for _, p := range slices.Backward(postings) {
		// Such a call has the word in its command, and again in the subject that git prints.
		if p.Count > 1 && len(rows) < most {
			rows = append(rows, int64(p.Doc))
		}
	}
	reverts := []*Revert{}
	err = tx.Each(`SELECT source_id, seq, at, session_id, project, text, output
		FROM whole_message message CROSS JOIN source ON source.id = source_id CROSS JOIN session ON session.id = session_id
		WHERE message.id IN (SELECT value FROM json_each(?)) AND action = 'shell' AND instr(text, ' revert ') ORDER BY at DESC`, func(row store.Row) error {
		r := &Revert{Files: map[string]Lines{}}
		var command, output string
		if err := row.Scan(&r.Call.Source, &r.Call.Seq, &r.Time, &r.Session, &r.project, &command, &output); err != nil {
			return err
		}
		if r.read(command, output) {
			reverts = append(reverts, r)
		}
		return nil
	}, store.List(rows))
	return reverts, err
}

// read reports whether a call reverted something, and takes from it what.
func (r *Revert) read(command, output string) bool {
	isRevert := false
	for verb, args := range shell.Git(command) {
		isRevert = isRevert || verb == "revert"
		for _, arg := range args {
			if verb == "revert" && words.IsHash(arg) {
				r.undoes = append(r.undoes, arg[:words.ShortHash])
			}
		}
	}
	for line := range strings.Lines(output) {
		if made, subject := activity.ParseMade(line); isRevert && made != "" && !made.IsPullRequest() {
			r.Hash, r.Subject = string(made), redact.Text(subject)
			return true
		}
	}
	return false
}

// editsUndoneBy returns those that went into the commits which a revert names, by hash or by subject.
func (f *Finder) editsUndoneBy(r *Revert) (undone []*edits.Edit, err error) {
	const recent = 3
	sessions, err := store.Column[int64](f.tx, "SELECT id FROM session WHERE project = ? AND started_at <= ? ORDER BY started_at DESC LIMIT ?", r.project, r.Time, recent)
	if err != nil {
		return nil, err
	}
	if len(r.undoes) > 0 {
		if sessions, err = activity.SessionsThatName(f.tx, r.undoes[0]); err != nil {
			return nil, err
		}
	}
	for _, session := range sessions[:min(len(sessions), recent)] {
		source, err := store.Value[int64](f.tx, "SELECT main_source FROM session WHERE id = ?", session)
		if err != nil {
			return nil, err
		}
		log, err := activity.LoadLog(f.tx, source, 0, math.MaxInt64)
		if err != nil {
			return nil, err
		}
		var from int64
		for i := range log.Steps {
			step := &log.Steps[i]
			if step.Git&activity.Commits == 0 {
				continue
			}
			if step.Time < r.Time && r.names(step, log) {
				return edits.Between(f.tx, source, from, step.Seq)
			}
			from = step.Seq
		}
	}
	return nil, nil
}

func (r *Revert) names(commit *activity.Step, log *activity.Log) bool {
	if len(r.undoes) > 0 {
		return slices.ContainsFunc(commit.Made, func(made activity.Made) bool { return strings.HasPrefix(string(made), r.undoes[0]) })
	}
	subject, isQuoted := strings.CutPrefix(r.Subject, `Revert "`)
	return isQuoted && strings.Contains(log.Text(commit).Output+"\n", "] "+strings.TrimSuffix(subject, `"`)+"\n")
}
