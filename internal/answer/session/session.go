// Package session reads stored sessions back: lists of them, one conversation, and the
// command that reopens it.
//
// Text is redacted again as it leaves the store, so that what a newer rule recognises
// is masked in history that was indexed before the rule existed.
package session

import (
	"encoding/json"
	"strings"
	"time"

	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/text/redact"
)

// A Summary describes a session.
type Summary struct {
	ID          string        `json:"session_id"`
	ShortID     string        `json:"short_id"` // the shortest prefix, of 8 or more, that is unique
	Agent       string        `json:"agent"`
	Project     string        `json:"project"`
	ProjectPath string        `json:"project_path"`
	Title       string        `json:"title"`
	Dir         string        `json:"cwd"`
	Branch      string        `json:"branch"`
	StartedAt   scope.Instant `json:"started_at"`
	EndedAt     scope.Instant `json:"ended_at"`
	Messages    int           `json:"messages"`
	Gone        bool          `json:"gone_from_disk"`
	scope.Author

	Row        int64 `json:"-"`
	MainSource int64 `json:"-"`
}

// HideUserName leaves out whose the session is, and renames a project that is a home folder. These are
// users' names, and no paths, so nothing in the finished document shows what they are. sharing may be nil.
func (s *Summary) HideUserName(sharing *redact.Sharing) {
	if sharing != nil {
		s.Author = scope.Author{}
	}
	if sharing != nil && sharing.IsHome(s.ProjectPath) {
		s.Project = "~"
	}
}

// summaries selects sessions by a condition and order on s.
func summaries(tx *store.Tx, clauses string, args ...any) ([]Summary, error) {
	type row struct {
		Summary
		alike       string // other ids that begin the same
		contributor int64
	}
	authors, err := scope.Authors(tx)
	if err != nil {
		return nil, err
	}
	const shortest = "substr(s.key, 1, max(8, length(s.key) - 28))" // as in shortID
	rows, err := store.All(tx, `SELECT id, key, agent, project, title, dir, branch, started_at, ended_at, messages, gone, main_source, contributor_id,
			(SELECT group_concat(key, ' ') FROM session WHERE key BETWEEN `+shortest+` AND `+shortest+` || '~' AND key <> s.key)
		FROM (SELECT * FROM session s WHERE `+clauses+`) s`, func(r *row) []any {
		return []any{
			&r.Row, &r.ID, &r.Agent, &r.ProjectPath, &r.Title, &r.Dir, &r.Branch, &r.StartedAt, &r.EndedAt, &r.Messages, &r.Gone, &r.MainSource,
			&r.contributor, &r.alike,
		}
	}, args...)
	list := make([]Summary, len(rows))
	for i, r := range rows {
		r.Project, r.Title, r.ShortID = project.Name(r.ProjectPath), redact.Text(r.Title), shortID(r.ID, r.alike)
		r.Author = authors[r.contributor]
		list[i] = r.Summary
	}
	return list, err
}

// shortID abbreviates a UUID, which may follow a word such as "session_".
func shortID(id, alike string) string {
	const uuidLength = 36
	word := strings.IndexByte(id, '_') + 1
	if len(id) != word+uuidLength {
		return id
	}
	length := word + 8
	for other := range strings.FieldsSeq(alike) {
		for length < min(len(id), len(other)+1) && id[:length] == other[:length] {
			length++
		}
	}
	return id[:length]
}

// ByRow returns the summaries of sessions by their row ids.
func ByRow(tx *store.Tx, rows []int64) (map[int64]Summary, error) {
	list, err := summaries(tx, "id IN (SELECT value FROM json_each(?))", store.List(rows))
	byRow := make(map[int64]Summary, len(list))
	for _, s := range list {
		byRow[s.Row] = s
	}
	return byRow, err
}

// Find returns the session with that id or unique prefix.
func Find(tx *store.Tx, prefix string) (Summary, error) {
	row, err := scope.FindSession(tx, prefix)
	if err != nil {
		return Summary{}, err
	}
	byRow, err := ByRow(tx, []int64{row})
	return byRow[row], err
}

// InProjects is an SQL condition on the session table: it is the user's own, its conversation is stored,
// and it is of one of some projects. It also returns the value for its one parameter.
func InProjects(projects []string, parameter string) (condition, value string, err error) {
	condition, value, err = ofProjects(projects, parameter)
	return scope.IsOwn + " AND " + condition, value, err
}

func ofProjects(projects []string, parameter string) (condition, value string, err error) {
	if len(projects) == 1 { // as nearly always, and then the index has the sessions in order
		return "messages > 0 AND project = " + parameter, projects[0], nil
	}
	list, err := json.Marshal(projects)
	return "messages > 0 AND project IN (SELECT value FROM json_each(" + parameter + "))", string(list), err
}

// OnDisk returns the row ids of the sessions whose transcripts still exist.
func OnDisk(tx *store.Tx) ([]int64, error) {
	return store.Column[int64](tx, "SELECT id FROM session WHERE NOT gone AND contributor_id = 0")
}

// ActiveIn is an SQL condition on a session s: its conversation is stored, and some of
// it lies in the scope. One that only spans the period, in silence, does not.
func ActiveIn(in *scope.Scope) string {
	condition := "s.messages > 0 AND " + in.Overlaps("s.started_at", "s.ended_at") +
		" AND (" + in.Covers("s.started_at") + " OR " + in.Covers("s.ended_at") +
		" OR EXISTS (SELECT 1 FROM source part CROSS JOIN message ON source_id = part.id WHERE session_id = s.id AND NOT is_subagent AND " + in.Covers("at") + "))"
	if in.Places != nil {
		condition += " AND EXISTS (SELECT 1 FROM source JOIN source_place ON source_id = source.id WHERE session_id = s.id AND " + in.PlacesIn("+place_id") + ")"
	}
	if in.Filter.WithAnyCost {
		condition = "(" + condition + " OR " + hasCostIn(in) + ")"
	}
	return in.SessionsIn("s.id") + " AND " + condition
}

// hasCostIn is an SQL condition on a session s: it or one of its subagents used a model in the scope's period and branch.
func hasCostIn(in *scope.Scope) string {
	// A session's own times are those of its main thread, which a subagent can outlive. This
	// generous bound only spares looking into every session of the years before.
	const outlives = "30 * 86400000"
	return "(s.messages = 0 OR " + in.Overlaps("s.started_at - "+outlives, "s.ended_at + "+outlives) + ")" +
		" AND EXISTS (SELECT 1 FROM source CROSS JOIN spend ON source_id = source.id WHERE source.session_id = s.id AND spend.session_id = s.id AND " +
		"(" + in.Covers("first_at") + " OR " + in.Covers("last_at") + ") AND " + in.PlacesIn("place_id") + ")"
}

// RowsIn returns the row ids of a scope's sessions, the last active first.
func RowsIn(tx *store.Tx, in *scope.Scope) ([]int64, error) {
	return store.Column[int64](tx, "SELECT id FROM session s WHERE "+ActiveIn(in)+" ORDER BY ended_at DESC, key")
}

// CountByProject returns how many sessions each project has in a scope.
func CountByProject(tx *store.Tx, in *scope.Scope) (map[string]int, error) {
	counts := map[string]int{}
	return counts, tx.Each("SELECT project FROM session s WHERE "+ActiveIn(in), func(row store.Row) error {
		counts[string(row.Bytes(0))]++
		return nil
	})
}

// LatelyActiveProjects returns those with a session in the last stretch of the history, the last active first.
// A session that is dated after now does not move that stretch.
func LatelyActiveProjects(tx *store.Tx, stretch time.Duration, now time.Time) ([]string, error) {
	return store.Column[string](tx, `SELECT project FROM session GROUP BY 1
		HAVING max(ended_at) > (SELECT min(max(ended_at), ?) FROM session) - ? ORDER BY max(ended_at) DESC`, now.UnixMilli(), stretch.Milliseconds())
}

// A Listing is the newest sessions of a scope.
type Listing struct {
	Sessions []Summary `json:"sessions"`
	Total    int       `json:"total"`
}

// List returns up to limit sessions, last active first. A limit of 0 means all.
func List(tx *store.Tx, in *scope.Scope, limit int) (Listing, error) {
	if limit == 0 {
		limit = -1
	}
	total, err := store.Value[int](tx, "SELECT count(*) FROM session s WHERE "+ActiveIn(in))
	if err != nil {
		return Listing{}, err
	}
	list, err := summaries(tx, ActiveIn(in)+" ORDER BY ended_at DESC, key LIMIT ?", limit)
	return Listing{list, total}, err
}

// Latest is [List] for the user's own sessions in some projects, from an index alone.
func Latest(tx *store.Tx, projects []string, limit int) (Listing, error) {
	return latest(tx, scope.IsOwn, projects, limit)
}

// LatestOfOthers is [Latest] for other people's.
func LatestOfOthers(tx *store.Tx, projects []string, limit int) (Listing, error) {
	hasOthers, err := store.Value[bool](tx, "SELECT count(DISTINCT person) > 1 FROM contributor")
	if err != nil || !hasOthers {
		return Listing{}, err
	}
	return latest(tx, "NOT "+scope.IsOwn, projects, limit)
}

func latest(tx *store.Tx, whose string, projects []string, limit int) (Listing, error) {
	inProjects, paths, err := ofProjects(projects, "?")
	if err != nil {
		return Listing{}, err
	}
	inProjects = whose + " AND " + inProjects
	total, err := store.Value[int](tx, "SELECT count(*) FROM session WHERE "+inProjects, paths)
	if err != nil {
		return Listing{}, err
	}
	list, err := summaries(tx, "id IN (SELECT id FROM session WHERE "+inProjects+" ORDER BY ended_at DESC, id LIMIT ?) ORDER BY ended_at DESC, key", paths, limit)
	return Listing{list, total}, err
}
