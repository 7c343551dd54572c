package ingest

import (
	"cmp"

	"lore/internal/index/title"
	"lore/internal/store"
	"lore/internal/system/project"
)

// sessionVersion rises whenever the same sources would give their session another row.
const sessionVersion = 2 + title.Version

const (
	sessionByKey = "SELECT id FROM session WHERE agent = ? AND key = ?"
	addSession   = "INSERT INTO session (agent, key) VALUES (?, ?)"
)

// captionsWait names the fact that a run left its captions for its last commit.
const captionsWait = "captions_wait"

// areCaptionsDue keeps a run from going through every caption for an append, or at each commit. One
// that has jobs left is followed by another, even if it is killed.
func (w *writer) areCaptionsDue() (bool, error) {
	if !w.isRun {
		return true, nil
	}
	isDue, err := store.Value[bool](w.tx, `SELECT ?1 OR EXISTS (SELECT 1 FROM store_fact WHERE name = ?2 AND value)
		OR EXISTS (SELECT 1 FROM message CROSS JOIN caption USING (uid_hash) WHERE message.id > ?3)`, w.dirty.captions || len(w.dirty.messages) > 0, captionsWait, w.dirty.lastDoc)
	if err != nil || !isDue {
		return false, err
	}
	return w.jobsLeft == 0, w.tx.SetFact(captionsWait, int64(w.jobsLeft))
}

// updateCaptions gives each session the latest caption that names one of its messages.
// Only releases up to 2.1.22 wrote captions, so their number does not grow.
func (w *writer) updateCaptions() error {
	if isDue, err := w.areCaptionsDue(); err != nil || !isDue {
		return err
	}
	captions := map[int64]string{}
	var id int64
	var text string
	err := w.tx.Each(`
		SELECT id, '', -1 FROM session WHERE caption <> ''
		UNION ALL
		SELECT source.session_id, caption.text, message.at
		FROM caption CROSS JOIN message USING (uid_hash) CROSS JOIN source ON source.id = message.source_id
		ORDER BY 3, 2`, func(row store.Row) error {
		err := row.Scan(&id, &text, new(int64))
		captions[id] = text
		return err
	})
	if err != nil {
		return err
	}
	for id, text := range captions {
		changed, err := w.tx.Change("UPDATE session SET caption = ?1 WHERE id = ?2 AND caption <> ?1", text, id)
		if err != nil {
			return err
		}
		if changed {
			w.dirty.sessions.add(id)
		}
	}
	return nil
}

// remakeSession has the row of a source's session worked out again.
func (w *writer) remakeSession(source int64) error {
	id, err := store.Value[int64](w.tx, "SELECT session_id FROM source WHERE id = ?", source)
	w.dirty.sessions.add(id)
	return err
}

func (w *writer) updateSessions() error {
	delete(w.dirty.sessions, 0)
	for id := range w.dirty.sessions {
		if err := w.updateSession(id); err != nil {
			return err
		}
	}
	for id := range w.dirty.placed {
		if err := w.placeSession(id); err != nil {
			return err
		}
	}
	return nil
}

// projectOf is SQL for the project of the session with a main source ?1 that began in the folder ?2.
const projectOf = "coalesce((SELECT project FROM source_project WHERE source_id = ?1), (SELECT project FROM workdir WHERE path = ?2), '')"

// placeSession is [writer.updateSession] for only the project.
func (w *writer) placeSession(id int64) error {
	main, _, err := store.First(w.tx, "SELECT main_source, dir FROM session WHERE id = ?", func(p *sessionPart) []any { return []any{&p.id, &p.dir} }, id)
	if err != nil {
		return err
	}
	return w.tx.Exec("UPDATE OR FAIL session SET project = "+projectOf+" WHERE id = ?3", main.id, project.Clean(main.dir), id)
}

// A sessionPart is what one source adds to its session.
type sessionPart struct {
	id                   int64
	isSubagent, gone     bool
	isCutShort           bool
	dir, branch          string
	startedAt, endedAt   int64
	messages, proseBytes int64
	contributor          int64
}

// updateSession derives a session's row from its sources. Of two files with one
// session id, the longer gives it its title and project.
func (w *writer) updateSession(id int64) error {
	parts, err := store.All(w.tx, `SELECT id, is_subagent, gone, is_cut_short, dir, branch, started_at, ended_at, iif(is_preview = ?2, 0, messages) AS counted, prose_bytes, contributor_id
		FROM source WHERE session_id = ?1 ORDER BY is_subagent, is_cut_short, `+IsPulled+`, counted DESC, gone, name, folder, proof`,
		func(p *sessionPart) []any {
			return []any{&p.id, &p.isSubagent, &p.gone, &p.isCutShort, &p.dir, &p.branch, &p.startedAt, &p.endedAt, &p.messages, &p.proseBytes, &p.contributor}
		}, id, PromptsOnly)
	if err != nil {
		return err
	}
	if len(parts) == 0 {
		return w.tx.Exec("DELETE FROM session WHERE id = ?", id)
	}
	main := parts[0]
	whole := main
	for _, p := range parts[1:] {
		whole.dir, whole.proseBytes = cmp.Or(whole.dir, p.dir), whole.proseBytes+p.proseBytes
		if p.isSubagent == main.isSubagent {
			whole.gone = whole.gone && (p.gone || p.messages == 0 && !p.isSubagent && !p.isCutShort)
			whole.startedAt = min(cmp.Or(whole.startedAt, p.startedAt), cmp.Or(p.startedAt, whole.startedAt))
			whole.endedAt = max(whole.endedAt, p.endedAt)
		}
	}
	whole.gone = whole.gone && main.contributor == ownContributor // another machine's was never on this disk
	if len(parts) > 1 && parts[1].messages > 0 {
		main.messages, err = store.Value[int64](w.tx, `SELECT count(*) FROM (
			SELECT m.id FROM source s CROSS JOIN message m ON source_id = s.id WHERE session_id = ?1 AND seq >= 0 AND thread = '' UNION
			SELECT message_id FROM source s CROSS JOIN message_copy ON source_id = s.id WHERE session_id = ?1 AND seq >= 0 AND thread = '')`, id)
		if err != nil {
			return err
		}
	}
	name, err := title.Find(w.tx, id, main.id)
	if err != nil {
		return err
	}
	return w.tx.Exec(`UPDATE OR FAIL session SET project = `+projectOf+`, started_at = ?, ended_at = ?,
		messages = ?, prose_bytes = ?, gone = ?, main_source = ?, dir = ?, branch = ?, title = ?, contributor_id = ?,
		may_lack_usage = NOT EXISTS (SELECT 1 FROM source CROSS JOIN response ON source_id = source.id WHERE session_id = session.id)
			AND (EXISTS (SELECT 1 FROM message WHERE source_id = ?1 AND type = 'reply') OR EXISTS (SELECT 1 FROM message_copy WHERE source_id = ?1))
		WHERE id = ?`,
		main.id, project.Clean(whole.dir), whole.startedAt, whole.endedAt, main.messages, whole.proseBytes, whole.gone, main.id, whole.dir, main.branch, name, main.contributor, id)
}
