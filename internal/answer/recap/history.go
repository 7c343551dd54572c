package recap

import (
	"encoding/json"
	"math"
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
	sites    map[int64]site // by the rows of places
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
	return &history{tx: tx, in: in, loaded: map[int64]*timeline{}, visits: map[place][]visit{}}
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
	const batch = 32
	missing := slices.DeleteFunc(slices.Clone(rows), func(row int64) bool { return h.loaded[row] != nil })
	newJob := func(tx *store.Tx) (store.Job[[]int64, []*timeline], error) {
		return reader{tx: tx, in: h.in, sites: map[int64]site{}}.readAll, nil
	}
	err := store.Ahead(h.tx, slices.Collect(slices.Chunk(missing, batch)), newJob, func(read []*timeline) error {
		for _, t := range read {
			t.tx = h.tx // the reader's own is about to end
			t.log.MoveTo(h.tx)
			h.loaded[t.Row] = t
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sessions := make([]*timeline, len(rows))
	for i, row := range rows {
		sessions[i] = h.loaded[row]
	}
	return sessions, nil
}

// A reader makes timelines, for one goroutine.
type reader struct {
	tx    *store.Tx
	in    *scope.Scope
	sites map[int64]site // all its timelines share these
}

func (r reader) readAll(rows []int64) ([]*timeline, error) {
	summaries, err := session.ByRow(r.tx, rows)
	if err != nil {
		return nil, err
	}
	sessions := make([]*timeline, len(rows))
	for i, row := range rows {
		if sessions[i], err = r.read(row, summaries[row]); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func (r reader) read(row int64, summary session.Summary) (*timeline, error) {
	log, err := activity.LoadTimeline(r.tx, r.in, row)
	if err != nil {
		return nil, err
	}
	for i := range log.Steps {
		id := log.Steps[i].Place
		if _, isKnown := r.sites[id]; isKnown {
			continue
		}
		r.sites[id], _, err = store.First(r.tx, "SELECT dir, branch FROM place WHERE id = ?", func(s *site) []any { return []any{&s.dir, &s.branch} }, id)
		if err != nil {
			return nil, err
		}
	}
	summary.Row = row // even if the session is gone, and only its spending is left
	t := &timeline{Summary: summary, tx: r.tx, sites: r.sites, log: log, trail: request.Trace(log.Steps)}
	for _, asked := range t.trail.Requests() {
		t.requests = append(t.requests, int(asked.Start.Seq))
	}
	t.divide()
	if len(t.stints) > 1 {
		t.isTitleGiven, err = title.IsGiven(r.tx, row, t.MainSource)
	}
	return t, err
}

// findVisits lists the sessions of some branches, whatever the scope says of agents. A shared branch may have
// thousands, and has no goal to look back for, so there it leaves out those that ended before the period.
func (h *history) findVisits(branches []string) error {
	var shared, others []string
	for _, branch := range branches {
		if isShared(named(branch)) {
			shared = append(shared, branch)
		} else {
			others = append(others, branch)
		}
	}
	err := h.addVisits(shared, h.in.From, `session s CROSS JOIN source ON session_id = s.id
		CROSS JOIN source_place ON source_id = source.id CROSS JOIN place ON place.id = place_id`)
	if err != nil {
		return err
	}
	return h.addVisits(others, math.MinInt64, `place CROSS JOIN source_place ON place_id = place.id
		CROSS JOIN source ON source.id = source_id CROSS JOIN session s ON s.id = session_id`)
}

// addVisits takes the tables in the order that is quickest to go through.
func (h *history) addVisits(branches []string, endedSince int64, tables string) error {
	if len(branches) == 0 {
		return nil
	}
	names, err := json.Marshal(branches)
	if err != nil {
		return err
	}
	var at place
	var v visit
	return h.tx.Each(`SELECT DISTINCT project, place.branch, s.id, s.started_at, s.ended_at FROM `+tables+`
		WHERE place.branch IN (SELECT value FROM json_each(?)) AND s.messages > 0 AND s.ended_at >= ?
		ORDER BY s.started_at, s.key`, func(row store.Row) error {
		err := row.Scan(&at.project, &at.branch, &v.session, &v.startedAt, &v.endedAt)
		at.branch = named(at.branch)
		h.visits[at] = append(h.visits[at], v)
		return err
	}, string(names), endedSince)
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
