package forget

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"lore/internal/answer/session"
	"lore/internal/index/archive"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/index/tombstone"
	"lore/internal/store"
	"lore/internal/upkeep/movein"
)

// A Plan is what forgetting would do.
type Plan struct {
	Sessions []session.Summary `json:"sessions"`

	// Folders are where they began. A project's may be several clones and worktrees.
	Folders []string `json:"folders"`

	// Forks hold copies of some of their messages, which would stay.
	Forks []session.Summary `json:"forks"`

	// Visitors began elsewhere, and worked in the project or on its files. They would stay.
	Visitors []session.Summary `json:"sessions_from_elsewhere"`

	// Spanning counts the sessions that began in the period and went on after it. They would stay.
	Spanning int `json:"sessions_spanning"`

	// InOtherFolders counts the sessions of the project that began outside the clone or worktree that
	// was named. They would stay.
	InOtherFolders int `json:"sessions_in_other_folders"`

	// Notes counts the user's notes about those sessions, which would stay too.
	Notes int `json:"notes_kept"`

	// Backups are the files of other tools that have some of the sessions.
	Backups []string `json:"backups"`

	// Unindexed counts the sessions that only the agent's own list or the archive has. They would go.
	Unindexed int `json:"sessions_not_indexed"`
	unindexed []archive.Key
}

const forksOf = `WITH chosen AS (SELECT id FROM source WHERE session_id IN (SELECT value FROM json_each(?1))),
	shared AS (SELECT message_id FROM message_copy c JOIN message m ON m.id = message_id WHERE c.source_id IN chosen OR m.source_id IN chosen)
	SELECT DISTINCT session_id FROM source WHERE id NOT IN chosen AND id IN (
		SELECT source_id FROM message WHERE id IN shared UNION SELECT source_id FROM message_copy WHERE message_id IN shared)`

// Choose plans to forget the sessions of a scope that had ended by its end, and if asked their forks.
func Choose(tx *store.Tx, in *scope.Scope, withForks bool) (p Plan, err error) {
	in, p.InOtherFolders, err = onlyPart(tx, in)
	if err != nil {
		return p, err
	}
	among := "FROM session s WHERE " + in.SessionsIn("id") + " AND "
	chosen, err := store.Column[int64](tx, "SELECT id "+among+in.Covers("ended_at"))
	if err != nil {
		return p, err
	}
	spanning, err := store.Column[int64](tx, "SELECT id "+among+in.Covers("started_at")+" AND NOT ("+in.Covers("ended_at")+")")
	if err != nil {
		return p, err
	}
	p.Spanning = len(spanning)
	var forks []int64
	for {
		if chosen, err = withCopies(tx, append(chosen, forks...)); err != nil {
			return p, err
		}
		if forks, err = store.Column[int64](tx, forksOf, store.List(chosen)); err != nil {
			return p, err
		}
		if !withForks || len(forks) == 0 {
			break
		}
	}
	if p.Sessions, err = summaries(tx, chosen); err != nil {
		return p, err
	}
	if p.Folders, err = foldersOf(tx, chosen); err != nil {
		return p, err
	}
	if p.Forks, err = summaries(tx, forks); err != nil {
		return p, err
	}
	if p.unindexed, err = unindexed(tx, in); err != nil {
		return p, err
	}
	p.Unindexed = len(p.unindexed)
	if err := p.addVisitors(tx, in, slices.Concat(chosen, spanning)); err != nil {
		return p, err
	}
	p.Notes, err = store.Value[int](tx, "SELECT count(*) FROM note WHERE session_key IN (SELECT key FROM session WHERE id IN (SELECT value FROM json_each(?)))", store.List(chosen))
	return p, err
}

// withCopies adds the sessions that are only a sync tool's copies of the chosen ones.
func withCopies(tx *store.Tx, chosen []int64) ([]int64, error) {
	type row struct {
		id int64
		archive.Key
		isChosen bool
	}
	rows, err := store.All(tx, "SELECT id, agent, key, id IN (SELECT value FROM json_each(?)) FROM session",
		func(r *row) []any { return []any{&r.id, &r.Agent, &r.Session, &r.isChosen} }, store.List(chosen))
	isChosen := map[archive.Key]bool{}
	for _, r := range rows {
		isChosen[r.Key] = r.isChosen
	}
	for _, r := range rows {
		if !r.isChosen && isChosen[archive.Key{Agent: r.Agent, Session: tombstone.OriginalOf(r.Session)}] {
			chosen = append(chosen, r.id)
		}
	}
	return chosen, err
}

// addVisitors adds the sessions that worked in the scope's project, but for those that are accounted for.
func (p *Plan) addVisitors(tx *store.Tx, in *scope.Scope, accounted []int64) error {
	p.Visitors = []session.Summary{}
	if in.Filter.Project == "" {
		return nil
	}
	project, err := areaOf(tx, in)
	if err != nil {
		return err
	}
	visitors, err := project.visitors(tx)
	if err != nil {
		return err
	}
	p.Visitors, err = summaries(tx, slices.DeleteFunc(visitors, func(id int64) bool { return slices.Contains(accounted, id) }))
	return err
}

// IsEmpty reports whether the plan removes nothing.
func (p *Plan) IsEmpty() bool { return len(p.Sessions)+p.Unindexed == 0 }

func summaries(tx *store.Tx, rows []int64) ([]session.Summary, error) {
	byRow, err := session.ByRow(tx, rows)
	list := slices.AppendSeq([]session.Summary{}, maps.Values(byRow))
	slices.SortFunc(list, func(a, b session.Summary) int {
		return cmp.Or(cmp.Compare(b.EndedAt, a.EndedAt), cmp.Compare(a.ID, b.ID))
	})
	return list, err
}

// FindBackups fills in the plan's backups.
func (p *Plan) FindBackups(ix *ingest.Indexer) {
	p.Backups = []string{}
	for _, path := range append(movein.OldDatabases(ix.Config), store.DamagedIn(ix.Config.StateDir)...) {
		if mentions(path, p.Sessions) || mentions(path+"-wal", p.Sessions) {
			p.Backups = append(p.Backups, path)
		}
	}
}

// mentions takes a file that cannot be read to the end for one that does.
func mentions(path string, sessions []session.Summary) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	const step, overlap = 4 << 20, 1 << 10
	window := make([]byte, step+overlap)
	for offset := int64(0); ; offset += step {
		n, err := file.ReadAt(window, offset)
		isNamed := slices.ContainsFunc(sessions, func(s session.Summary) bool { return bytes.Contains(window[:n], []byte(s.ID)) })
		if isNamed || err != nil {
			return isNamed || !errors.Is(err, io.EOF)
		}
	}
}
