package ingest

import (
	"lore/internal/store"
	"lore/internal/transcript"
)

// applyDetails stores the small things that a source says beside its messages.
func (w *writer) applyDetails(row *sourceRow, b *transcript.Batch) error {
	for _, t := range b.Threads {
		err := w.tx.Exec(`INSERT OR FAIL INTO thread (source_id, key, agent_type, description, call_id) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
			agent_type = coalesce(nullif(excluded.agent_type, ''), agent_type),
			description = coalesce(nullif(excluded.description, ''), description),
			call_id = coalesce(nullif(call_id, ''), excluded.call_id)`, row.id, t.Key, t.AgentType, t.Description, t.CallID)
		if err != nil {
			return err
		}
	}
	for _, l := range b.Links {
		err := w.tx.Exec("INSERT OR REPLACE INTO link (source_id, other_session, signal, relation, seq, inherits_cost) VALUES (?, ?, ?, ?, ?, ?)",
			row.id, l.Session, l.Signal, string(l.Relation), l.Seq, l.InheritsCost)
		if err != nil {
			return err
		}
	}
	for _, c := range b.Captions {
		w.dirty.captions = true
		err := w.tx.Exec("INSERT OR REPLACE INTO caption (source_id, uid_hash, text) VALUES (?, ?, ?)", row.id, scopedHash(row.agent, c.UID), c.Text)
		if err != nil {
			return err
		}
	}
	for _, c := range b.ClientCosts {
		err := w.tx.Exec("INSERT OR REPLACE INTO client_cost (source_id, model, seq, at, usd) VALUES (?, ?, ?, ?, ?)", row.id, c.Model, c.Seq, c.Time, c.USD)
		if err != nil {
			return err
		}
	}
	for _, l := range b.RateLimits {
		err := w.tx.Exec("INSERT OR REPLACE INTO rate_limit (source_id, name, window_minutes, plan, at, used_percent, resets_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
			row.id, clean(l.Name), l.Minutes, clean(l.Plan), l.Time, l.UsedPercent, l.ResetsAt)
		if err != nil {
			return err
		}
	}
	for _, p := range b.Problems {
		err := w.tx.Exec("INSERT OR REPLACE INTO problem (source_id, line, kind, detail) VALUES (?, ?, ?, ?)", row.id, p.Line, string(p.Kind), p.Detail)
		if err != nil {
			return err
		}
		w.dirty.bytes += len(p.Detail)
		if p.Kind == transcript.BadLine {
			w.report.SkippedLines++
		} else {
			w.report.UnknownRecords++
		}
	}
	for _, tree := range b.Worktrees {
		if err := w.addWorktree(tree); err != nil {
			return err
		}
	}
	return w.addRepositories(row, b.Repositories)
}

// applySideFiles stores the rows that outlive their files. Where two lists name one
// session, the later entry stands.
func (w *writer) applySideFiles(agent, path string, b *transcript.Batch) error {
	for _, l := range b.Listings {
		err := w.tx.Exec(`INSERT OR REPLACE INTO listing (agent, session_key, path, file_time, first_prompt, summary, messages, created, modified, branch, project, is_sidechain, listed_in)
			SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13
			WHERE NOT EXISTS (SELECT 1 FROM listing WHERE agent = ?1 AND session_key = ?2
				AND listed_in <> ?13 AND (modified, listed_in) > (?9, ?13))`,
			agent, l.Session, l.Path, l.FileTime, l.FirstPrompt, l.Summary, l.Messages, l.Created, l.Modified, l.Branch, l.Project, l.Sidechain, path)
		if err != nil {
			return err
		}
		id, err := store.Value[int64](w.tx, sessionByKey, agent, l.Session)
		if err != nil {
			return err
		}
		w.dirty.sessions.add(id)
	}
	if life := b.Lifetime; life != nil {
		return w.tx.Exec(`INSERT OR REPLACE INTO lifetime (agent, as_of, first_session, sessions, messages, tool_calls, active_days, favourite_model)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			agent, life.AsOf, life.FirstSession, life.Sessions, life.Messages, life.ToolCalls, life.ActiveDays, life.FavouriteModel)
	}
	return nil
}
