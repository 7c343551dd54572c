package exchange

import (
	"lore/internal/answer/session"
	"lore/internal/index/activity"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// This file writes the sections that hold history. A session is exported whole or not at
// all, and text is redacted again on its way out.

// isHeldHere is an SQL condition on a session s. What came from a hub is in no export, since its author
// could not withdraw it from there.
const isHeldHere = "EXISTS (SELECT 1 FROM source WHERE session_id = s.id AND NOT " + ingest.IsPulled + ")"

// heldHere returns the export's scope with only such sessions.
func (e *Export) heldHere() (*scope.Scope, error) {
	hasPulled, err := store.Value[bool](e.Tx, "SELECT 1 FROM source WHERE "+ingest.IsPulled+" LIMIT 1")
	if err != nil || !hasPulled {
		return e.In, err
	}
	ids, err := store.Column[int64](e.Tx, "SELECT id FROM session s WHERE "+isHeldHere)
	return e.In.Only(ids), err
}

// selected is an SQL condition on a session s. One of which only subagents are stored counts.
func (e *Export) selected() string {
	in := e.In
	if in.Places != nil {
		return isHeldHere + " AND " + session.ActiveIn(in)
	}
	return isHeldHere + " AND (" + session.ActiveIn(in) + " OR s.messages = 0 AND " + in.SessionsIn("s.id") + " AND " + in.Overlaps("s.started_at", "s.ended_at") + ")"
}

// loadTranscripts leaves out those with nothing in them, and a file of which a later copy
// was imported.
func (e *Export) loadTranscripts() (err error) {
	if e.transcripts != nil {
		return nil
	}
	e.transcripts, err = store.All(e.Tx, `SELECT * FROM (
		SELECT t.id, s.id, t.agent, s.key, folder, name, read_to, proof, is_preview = ?1, is_subagent, is_automatic, t.dir, t.branch, client_version,
			t.started_at, t.ended_at, inherited_until,
			(SELECT count(*) FROM message WHERE source_id = t.id) + (SELECT count(*) FROM message_copy WHERE source_id = t.id) AS message_rows,
			(SELECT count(*) FROM response WHERE source_id = t.id) AS response_rows, is_preview = ?2, reader_version
		FROM session s CROSS JOIN source t ON t.session_id = s.id
		WHERE `+e.selected()+` AND NOT `+ingest.IsPulled+` AND NOT EXISTS (SELECT 1 FROM supersession WHERE lesser = t.id AND same_folder))
		WHERE message_rows + response_rows > 0 ORDER BY 3, 4, 10, 6, 5, 7, 8`, func(t *transcriptRow) []any {
		return []any{
			&t.id, &t.session, &t.Agent, &t.Session, &t.Folder, &t.Name, &t.Length, &t.Proof, &t.IsPreview, &t.IsSubagent, &t.IsAutomatic, &t.Dir, &t.Branch, &t.Version,
			&t.StartedAt, &t.EndedAt, &t.InheritedUntil, &t.Messages, &t.Responses, &t.IsPromptsOnly, &t.ReaderVersion,
		}
	}, ingest.Previews, ingest.PromptsOnly)
	for i := range e.transcripts {
		e.transcripts[i].Number = i + 1
	}
	return err
}

// MessageCount returns how many messages the history sections will have.
func (e *Export) MessageCount() (n int, err error) {
	err = e.loadTranscripts()
	for i := range e.transcripts {
		n += e.transcripts[i].Messages
	}
	return n, err
}

// perTranscript makes a section of what write gives for each transcript.
func (e *Export) perTranscript(write func(*array, transcriptRow) error) func(*array) error {
	return func(out *array) error {
		if err := e.loadTranscripts(); err != nil {
			return err
		}
		for _, t := range e.transcripts {
			if err := write(out, t); err != nil {
				return err
			}
		}
		return nil
	}
}

func (e *Export) writeTranscript(out *array, t transcriptRow) (err error) {
	if t.Details, err = ReadDetails(e.Tx, t.id); err != nil {
		return err
	}
	t.ClientCosts, err = store.All(e.Tx, "SELECT seq, at, model, usd FROM client_cost WHERE source_id = ? ORDER BY seq, model",
		func(r *clientCostRow) []any { return []any{&r.Seq, &r.Time, &r.Model, &r.USD} }, t.id)
	if err != nil {
		return err
	}
	t.RateLimits, err = store.All(e.Tx, "SELECT name, plan, window_minutes, used_percent, at, resets_at FROM rate_limit WHERE source_id = ? ORDER BY 1, 3",
		func(r *rateLimitRow) []any {
			return []any{&r.Name, &r.Plan, &r.Minutes, &r.UsedPercent, &r.Time, &r.ResetsAt}
		}, t.id)
	if err != nil {
		return err
	}
	if err := e.nameContributor(&t); err != nil {
		return err
	}
	if t.Repositories, err = e.recordedIn(t.id); err != nil {
		return err
	}
	return add(out, t)
}

// isFirstFormat reports whether the store lacks the later tables. A repair may export from such a one.
func (e *Export) isFirstFormat() (bool, error) {
	format, err := store.Value[int](e.Tx, "PRAGMA user_version")
	return format == 1, err
}

// nameContributor says whose a transcript is.
func (e *Export) nameContributor(t *transcriptRow) error {
	isFirstFormat, err := e.isFirstFormat()
	if err != nil || isFirstFormat {
		return err
	}
	return e.Tx.Each("SELECT machine, person FROM source JOIN contributor ON contributor.id = contributor_id WHERE source.id = ?",
		func(row store.Row) error { return row.Scan(&t.Machine, &t.Person) }, t.id)
}

func (e *Export) writeMessages(out *array, t transcriptRow) error {
	isFirstFormat, err := e.isFirstFormat()
	if err != nil {
		return err
	}
	reader := messageReader{tx: e.Tx, lacksEdits: isFirstFormat, isSalvage: e.isSalvage}
	return reader.each("TRUE", t.id, func(m *MessageRow) error {
		m.Transcript, m.Session = t.Number, t.Session
		return add(out, m)
	})
}

func (e *Export) writeResponses(out *array, t transcriptRow) error {
	return copyRows(e.Tx, out, "SELECT "+responseColumns+` FROM response here JOIN response counted USING (source_id, seq, key_hash)
		JOIN place ON place.id = here.place_id WHERE source_id = ? ORDER BY here.at, key_hash`, (*ResponseRow).columns,
		func(r *ResponseRow) { r.Transcript, r.Session = t.Number, t.Session }, t.id)
}

type callRow struct {
	Session string             `json:"session_id"`
	Thread  string             `json:"subagent_id,omitempty"`
	UID     string             `json:"message_uuid"`
	CallID  string             `json:"tool_use_id"`
	Tool    string             `json:"tool_name"`
	Input   string             `json:"input_summary"`
	Outcome transcript.Outcome `json:"outcome"`
	Error   string             `json:"error_message,omitempty"`
	Time    scope.Instant      `json:"timestamp"`

	action transcript.Action
}

// callsWhere lists each call once, under the session that made it.
func (e *Export) callsWhere(onlyFailed bool) func(*array) error {
	return e.perTranscript(func(out *array, t transcriptRow) error {
		return copyRows(e.Tx, out, `SELECT ?2, thread, uid, call_id, tool, text, outcome, iif(?3, output, ''), at, action FROM whole_message message
			WHERE source_id = ?1 AND tool <> '' AND (NOT ?3 OR EXISTS (SELECT 1 FROM errors WHERE errors.id = message.id)) ORDER BY seq`,
			func(c *callRow) []any {
				return []any{&c.Session, &c.Thread, &c.UID, &c.CallID, &c.Tool, &c.Input, &c.Outcome, &c.Error, &c.Time, &c.action}
			}, func(c *callRow) {
				if c.action != transcript.Shell {
					c.Input = activity.Subject(c.action, c.Input)
				}
				c.Input, c.Error = redact.Text(c.Input), redact.Text(c.Error)
			}, t.id, t.Session, onlyFailed)
	})
}

// orAll is an SQL condition that holds for everything when the export has no filter.
func (e *Export) orAll(condition string) string {
	if e.In.IsEverything() {
		return "TRUE"
	}
	return condition
}

func (e *Export) writeListings(out *array) error {
	return copyRows(e.Tx, out, "SELECT * FROM listing WHERE "+e.orAll("session_key IN (SELECT key FROM session s WHERE "+e.selected()+")")+" ORDER BY 1, 2",
		func(l *listingRow) []any {
			return []any{&l.Agent, &l.Session, &l.Path, &l.FileTime, &l.FirstPrompt, &l.Summary, &l.Messages, &l.Created, &l.Modified, &l.Branch, &l.Project, &l.Sidechain, &l.ListedIn}
		}, func(l *listingRow) { l.FirstPrompt, l.Summary = redact.Text(l.FirstPrompt), redact.Text(l.Summary) })
}

func (e *Export) writeLifetimes(out *array) error {
	return copyRows(e.Tx, out, "SELECT * FROM lifetime WHERE "+e.orAll("FALSE")+" ORDER BY 1, 2", func(l *lifetimeRow) []any {
		return []any{&l.Agent, &l.AsOf, &l.FirstSession, &l.Sessions, &l.Messages, &l.ToolCalls, &l.ActiveDays, &l.FavouriteModel}
	}, nil)
}

// writeDismissals writes them all, since an id tells nothing.
func (e *Export) writeDismissals(out *array) error {
	return copyRows(e.Tx, out, "SELECT dead_end FROM dismissal ORDER BY 1", func(d *dismissalRow) []any { return []any{&d.ID} }, nil)
}

// copyRows writes the rows of a query, each after finish if that is set.
func copyRows[T any](tx *store.Tx, out *array, query string, fields func(*T) []any, finish func(*T), args ...any) error {
	var item T
	dest := fields(&item)
	return tx.Each(query, func(row store.Row) error {
		if err := row.Scan(dest...); err != nil {
			return err
		}
		if finish != nil {
			finish(&item)
		}
		return add(out, &item)
	}, args...)
}
