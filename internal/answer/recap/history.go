package recap

import (
	"encoding/json"
	"slices"

	"lore/internal/answer/digest"
	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/index/title"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A history reads sessions as they are wanted, and each only once. Goals and endings need some that
// lie outside the scope.
type history struct {
	tx  *store.Tx
	in  *scope.Scope
	now int64 // 0 if no session is taken to be still running

	loaded     map[int64]*timeline
	sites      map[int64]site    // by the rows of places
	visits     map[place][]visit // the oldest first
	successors map[int64][]int64 // the sessions that continue or fork each
}

// A place is a branch of a project.
type place struct{ project, branch string }

// A site is where a client says that a step was taken.
type site struct{ dir, branch string }

// A visit is a session that was on a branch at some point.
type visit struct{ session, startedAt, endedAt int64 }

// A timeline is a session with its steps.
type timeline struct {
	session.Summary
	tx       *store.Tx
	sites    map[int64]site // the history's
	log      *activity.Log
	trail    *request.Trail
	requests []int  // the index of the step that begins each
	spans    []span // in order, and never none
	stints   []*stint
	list     []digest.Todo // nil until it is read

	isTakenBack map[change]bool // nil until it is worked out

	isTitleGiven bool // and so is of how the session began; set only if it has several stints
}

func newHistory(tx *store.Tx, in *scope.Scope) *history {
	return &history{tx: tx, in: in, loaded: map[int64]*timeline{}, sites: map[int64]site{}, visits: map[place][]visit{}}
}

// findSuccessors reads the links between sessions, unless it has already.
func (h *history) findSuccessors() error {
	if h.successors != nil {
		return nil
	}
	h.successors = map[int64][]int64{}
	var origin, successor int64
	return h.tx.Each(`SELECT DISTINCT iif(relation = ?1, source.session_id, other.id), iif(relation = ?1, other.id, source.session_id)
		FROM link CROSS JOIN source ON source.id = source_id CROSS JOIN session other ON other.key = other_session AND other.agent = source.agent
		WHERE other.id <> source.session_id`, func(row store.Row) error {
		err := row.Scan(&origin, &successor)
		h.successors[origin] = append(h.successors[origin], successor)
		return err
	}, string(transcript.ContinuedIn))
}

// loadScope returns the sessions that may have a step in the scope.
func (h *history) loadScope() ([]*timeline, error) {
	rows, err := store.Column[int64](h.tx, `SELECT DISTINCT session_id FROM source WHERE session_id <> 0 AND NOT is_automatic
		AND `+h.in.SessionsIn("session_id")+" AND "+h.in.Overlaps("started_at", "ended_at")+`
		AND EXISTS (SELECT 1 FROM source_place WHERE source_id = source.id AND `+h.in.PlacesIn("+place_id")+")")
	if err != nil {
		return nil, err
	}
	return h.load(rows)
}

// load returns some sessions, in the order of their rows.
func (h *history) load(rows []int64) ([]*timeline, error) {
	missing := slices.DeleteFunc(slices.Clone(rows), func(row int64) bool { return h.loaded[row] != nil })
	if len(missing) > 0 {
		summaries, err := session.ByRow(h.tx, missing)
		if err != nil {
			return nil, err
		}
		for _, row := range missing {
			if err := h.read(row, summaries[row]); err != nil {
				return nil, err
			}
		}
	}
	sessions := make([]*timeline, len(rows))
	for i, row := range rows {
		sessions[i] = h.loaded[row]
	}
	return sessions, nil
}

func (h *history) read(row int64, summary session.Summary) error {
	log, err := activity.LoadTimeline(h.tx, h.in, row)
	if err != nil {
		return err
	}
	for i := range log.Steps {
		id := log.Steps[i].Place
		if _, isKnown := h.sites[id]; isKnown {
			continue
		}
		h.sites[id], _, err = store.First(h.tx, "SELECT dir, branch FROM place WHERE id = ?", func(s *site) []any { return []any{&s.dir, &s.branch} }, id)
		if err != nil {
			return err
		}
	}
	t := &timeline{Summary: summary, tx: h.tx, sites: h.sites, log: log, trail: request.Trace(log.Steps)}
	for _, r := range t.trail.Requests() {
		t.requests = append(t.requests, int(r.Start.Seq))
	}
	t.divide()
	h.loaded[row] = t
	if len(t.stints) > 1 {
		t.isTitleGiven, err = title.IsGiven(h.tx, row, t.MainSource)
	}
	return err
}

// findVisits lists the sessions of some branches, whatever the scope says of agents and times.
func (h *history) findVisits(branches []string) error {
	names, err := json.Marshal(branches)
	if err != nil {
		return err
	}
	var at place
	var v visit
	return h.tx.Each(`SELECT DISTINCT project, place.branch, s.id, s.started_at, s.ended_at
		FROM source_place CROSS JOIN place ON place.id = place_id CROSS JOIN session s ON s.id = (SELECT session_id FROM source WHERE id = source_id)
		WHERE +place_id IN (SELECT id FROM place WHERE branch IN (SELECT value FROM json_each(?))) AND s.messages > 0
		ORDER BY s.started_at, s.key`, func(row store.Row) error {
		err := row.Scan(&at.project, &at.branch, &v.session, &v.startedAt, &v.endedAt)
		at.branch = named(at.branch)
		h.visits[at] = append(h.visits[at], v)
		return err
	}, string(names))
}

// stintsOn returns the stints that some sessions have on a branch. One that only passed through has none.
func (h *history) stintsOn(branch string, visits []visit) (stints []*stint, err error) {
	rows := make([]int64, len(visits))
	for i, v := range visits {
		rows[i] = v.session
	}
	sessions, err := h.load(rows)
	for _, t := range sessions {
		for _, s := range t.stints {
			if s.branch == branch && !slices.Contains(stints, s) {
				stints = append(stints, s)
			}
		}
	}
	return stints, err
}

// readError returns the first error in reading any session's texts.
func (h *history) readError() error {
	for _, t := range h.loaded {
		if t.log.Err != nil {
			return t.log.Err
		}
	}
	return nil
}

// evidence cites a step of the session.
func (t *timeline) evidence(step *activity.Step) Evidence {
	return Evidence{SessionID: t.ID, ShortID: t.ShortID, MessageID: t.log.Text(step).ID, Timestamp: scope.Instant(step.Time)}
}
