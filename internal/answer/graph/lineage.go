package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"lore/internal/answer/fixes"
	"lore/internal/answer/landed"
	"lore/internal/answer/session"
	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// An Edge says how one session or subagent stands to another, and what proves it.
// Resuming a session appends to it, and so makes none.
type Edge struct {
	From     string              `json:"from"` // a subagent is SESSION::SUBAGENT
	Relation transcript.Relation `json:"relation"`
	To       string              `json:"to"`
	Signal   string              `json:"signal"`
}

// The relations that no transcript names.
const (
	SubagentOf transcript.Relation = "subagent-of"

	// SharesHistory has no direction: one was copied from the other, and neither says which.
	SharesHistory transcript.Relation = "shares-history"
)

// A Lineage is where a session came from and what came of it.
type Lineage struct {
	Session   session.Summary      `json:"session"`
	Edges     []Edge               `json:"edges"`
	Relatives []session.Summary    `json:"relatives"` // those at the edges' ends that are stored
	Subagents []session.Subagent   `json:"subagents"`
	Made      []*Made              `json:"made"` // its commits and pull requests
	Fixes     top.List[*fixes.Fix] `json:"fixes"`

	// These are set where its repository is at hand.
	Landed *landed.Lines `json:"landed,omitempty"`
	HeldIn []Holder      `json:"lines_committed_in,omitempty"`
}

// A Holder is a commit, by anyone, that was the first to hold some of a session's lines.
type Holder struct {
	Commit    string        `json:"commit"`
	Subject   string        `json:"subject"`
	Timestamp scope.Instant `json:"timestamp"`
	Lines     int           `json:"matching_lines"`
}

func (l *Lineage) addLanding(tx *store.Tx, in *scope.Scope, places landed.Places) error {
	survey, err := landed.Of(tx, in, places)
	if err != nil {
		return err
	}
	work := survey.BySession[l.Session.Row]
	if work == nil {
		return nil
	}
	l.Landed = &work.Lines
	for _, c := range work.Commits {
		l.HeldIn = append(l.HeldIn, Holder{c.Hash, redact.Text(c.Subject), scope.Instant(c.AuthoredAt), c.Lines})
	}
	return nil
}

// FindLineage returns the lineage of a session, or of the session of a subagent.
func FindLineage(tx *store.Tx, id string, places landed.Places, limit top.Limit) (*Lineage, error) {
	of, err := findSessionOrParent(tx, id)
	if err != nil {
		return nil, err
	}
	l := &Lineage{Session: of, Made: []*Made{}}
	marked, err := markedEdges(tx)
	if err != nil {
		return nil, err
	}
	ancestry := follow(marked, of.ID, edgeFrom, edgeTo)
	descent := slices.DeleteFunc(follow(marked, of.ID, edgeTo, edgeFrom), func(e Edge) bool { return slices.Contains(ancestry, e) })
	shared, err := sharedEdges(tx, marked, of.Row)
	if err != nil {
		return nil, err
	}
	l.Edges = slices.Concat(ancestry, descent, shared)
	if err := l.addRelatives(tx); err != nil {
		return nil, err
	}
	if err := l.addSubagents(tx); err != nil {
		return nil, err
	}
	l.Edges = append([]Edge{}, l.Edges...)
	everything, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	finder, err := fixes.NewFinder(tx)
	if err != nil {
		return nil, err
	}
	var found []*fixes.Fix
	err = activity.Each(tx, everything.Only([]int64{of.Row}), func(s *activity.Session) {
		found = finder.In(s)
		l.Made = append(l.Made, madeIn(s)...)
	})
	if err != nil {
		return nil, err
	}
	if finder.Err != nil {
		return nil, finder.Err
	}
	l.Fixes = top.Of(found, limit.Or(10), func(a, b *fixes.Fix) int { return -fixes.Newest(a, b) })
	if err := fixes.Describe(tx, l.Fixes.Items); err != nil {
		return nil, err
	}
	if err := l.addLanding(tx, everything.Only([]int64{of.Row}), places); err != nil {
		return nil, err
	}
	slices.SortStableFunc(l.Made, oldestFirst)
	return l, describeMade(tx, l.Made)
}

func findSessionOrParent(tx *store.Tx, id string) (session.Summary, error) {
	id, _, _ = strings.Cut(id, "::")
	of, err := session.Find(tx, id)
	if err == nil {
		return of, nil
	}
	parents, parentErr := store.Column[string](tx, `SELECT DISTINCT session.key FROM thread JOIN source ON source.id = source_id
		JOIN session ON session.id = session_id WHERE substr(thread.key, 1, length(?1)) = ?1`, strings.TrimPrefix(id, "agent-"))
	if parentErr != nil || len(parents) != 1 {
		return of, cmp.Or(parentErr, err)
	}
	return session.Find(tx, parents[0])
}

// markedEdges returns every edge that a transcript records. A copy repeats the marks of
// what it copied, so of a file's marks only the last names its own parent.
func markedEdges(tx *store.Tx) ([]Edge, error) {
	return store.All(tx, `
		WITH mark AS (SELECT session.key AS own, link.* FROM link CROSS JOIN source ON source.id = source_id CROSS JOIN session ON session.id = session_id
			WHERE other_session <> session.key AND NOT is_subagent)
		SELECT child, min(relation), parent, group_concat(DISTINCT signal) FROM (
			SELECT own AS child, relation, other_session AS parent, signal FROM mark WHERE relation <> 'continued-in' AND other_session =
				(SELECT other_session FROM link WHERE source_id = mark.source_id AND relation <> 'continued-in' ORDER BY seq DESC LIMIT 1)
			UNION SELECT other_session, 'continues', own, signal FROM mark WHERE relation = 'continued-in'
				AND seq >= (SELECT inherited_until FROM source WHERE id = source_id)
			ORDER BY signal)
		GROUP BY child, parent`, func(e *Edge) []any { return []any{&e.From, &e.Relation, &e.To, &e.Signal} })
}

func edgeFrom(e Edge) string { return e.From }
func edgeTo(e Edge) string   { return e.To }

// follow returns the edges that lead on from a session, the nearest first.
func follow(edges []Edge, start string, near, far func(Edge) string) (found []Edge) {
	leaving := map[string][]Edge{}
	for _, e := range edges {
		leaving[near(e)] = append(leaving[near(e)], e)
	}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range leaving[queue[0]] {
			found = append(found, e)
			queue = append(queue, far(e))
		}
		delete(leaving, queue[0])
	}
	return found
}

// sharedEdges returns the sessions that hold the same words of the model with no mark that
// names the other, for one session or, with 0, for all. A shared line of the client's proves
// nothing. Where only one of the two says that it holds copies, as a session that was sent to the
// background does, it is the fork.
func sharedEdges(tx *store.Tx, marked []Edge, row int64) ([]Edge, error) {
	edges, err := store.All(tx, `
		WITH shared AS (
			SELECT a.key AS holder, b.key AS owner, message.uid, copy.seq < holder.inherited_until AND message.seq >= owner.inherited_until AS is_fork
			FROM message_copy copy
			CROSS JOIN source holder ON holder.id = copy.source_id
			CROSS JOIN whole_message message ON message.id = copy.message_id
			CROSS JOIN source owner ON owner.id = message.source_id
			CROSS JOIN session a ON a.id = holder.session_id CROSS JOIN session b ON b.id = owner.session_id
			WHERE NOT holder.is_subagent AND copy.thread = ''
				AND a.id <> b.id AND ?1 IN (0, a.id, b.id) AND message.type IN ('reply', 'thinking', 'tool'))
		SELECT iif(is_fork, holder, min(holder, owner)), iif(is_fork, ?2, ?3), iif(is_fork, owner, max(holder, owner)), 'shared message ' || min(uid)
		FROM shared GROUP BY 1, 3, 2`,
		func(e *Edge) []any { return []any{&e.From, &e.Relation, &e.To, &e.Signal} }, row, string(transcript.ForkOf), string(SharesHistory))
	family := map[string]string{}
	root := func(id string) string {
		for family[id] != "" {
			id = family[id]
		}
		return id
	}
	for _, e := range marked {
		if from, to := root(e.From), root(e.To); from != to {
			family[from] = to
		}
	}
	isExplained := func(e Edge) bool {
		if e.Relation == SharesHistory {
			return root(e.From) == root(e.To)
		}
		// A copy repeats its origin's marks, so being of one family does not explain it.
		return slices.ContainsFunc(follow(marked, e.From, edgeFrom, edgeTo), func(mark Edge) bool { return mark.To == e.To })
	}
	return slices.DeleteFunc(edges, isExplained), err
}

func (l *Lineage) addRelatives(tx *store.Tx) error {
	var rows []int64
	for _, e := range l.Edges {
		ends, err := store.Column[int64](tx, "SELECT id FROM session WHERE key IN (?, ?) AND agent = ? AND id <> ?", e.From, e.To, l.Session.Agent, l.Session.Row)
		if err != nil {
			return err
		}
		rows = append(rows, ends...)
	}
	byRow, err := session.ByRow(tx, rows)
	l.Relatives = top.Of(slices.Collect(maps.Values(byRow)), top.All, func(a, b session.Summary) int { return strings.Compare(a.ID, b.ID) }).Items
	return err
}

// addSubagents joins each subagent to the thread whose call started it, where a call says so.
func (l *Lineage) addSubagents(tx *store.Tx) (err error) {
	if l.Subagents, err = session.Subagents(tx, l.Session.Row); err != nil || len(l.Subagents) == 0 {
		return err
	}
	type start struct{ thread, caller, signal string }
	starts, err := store.All(tx, `
		WITH call AS MATERIALIZED (SELECT m.thread, spawned, call_id FROM source s CROSS JOIN message m ON source_id = s.id
			WHERE session_id = ?1 AND type = 'tool' AND (action = 'delegate' OR spawned <> ''))
		SELECT spawned, thread, 'agentId in the result of ' || call_id FROM call WHERE spawned <> ''
		UNION ALL SELECT t.key, call.thread, 'toolUseId ' || call_id FROM source s CROSS JOIN thread t ON t.source_id = s.id JOIN call USING (call_id)
			WHERE session_id = ?1
		UNION ALL SELECT t.key, '', iif(is_subagent, 'its transcript names the session', 'isSidechain')
			FROM source s CROSS JOIN thread t ON t.source_id = s.id WHERE session_id = ?1 AND EXISTS (SELECT 1 FROM placement WHERE source_id = s.id AND thread = t.key)`,
		func(s *start) []any { return []any{&s.thread, &s.caller, &s.signal} }, l.Session.Row)
	name := func(thread string) string { return strings.TrimSuffix(l.Session.ID+"::"+thread, "::") }
	for _, sub := range l.Subagents {
		if i := slices.IndexFunc(starts, func(s start) bool { return s.thread == sub.ID && s.caller != sub.ID }); i >= 0 {
			l.Edges = append(l.Edges, Edge{name(sub.ID), SubagentOf, name(starts[i].caller), starts[i].signal})
		}
	}
	return err
}

// countLineage counts the edges between sessions that have an end in the scope.
func countLineage(tx *store.Tx, in *scope.Scope) (n int, err error) {
	marked, err := markedEdges(tx)
	if err != nil {
		return 0, err
	}
	shared, err := sharedEdges(tx, marked, 0)
	for _, e := range slices.Concat(marked, shared) {
		var counts bool
		if err == nil {
			counts, err = store.Value[bool](tx, "SELECT 1 FROM session s WHERE key IN (?, ?) AND "+session.ActiveIn(in), e.From, e.To)
		}
		if counts {
			n++
		}
	}
	return n, err
}
