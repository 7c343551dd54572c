package movein

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lore/internal/index/ingest"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
	"lore/internal/transcript/claude"
)

// An oldSession is a row of the plugin's sessions, which is one transcript, with its rows
// in the other tables.
type oldSession struct {
	id, parent, agentID, agentType string
	isSubagent                     bool
	file, dir, branch, model       string
	version, firstPrompt, from, to string
	messageCount, compactions      int
	totals                         usage

	messages []oldMessage
	calls    []*oldCall
	errors   []oldError
}

type oldMessage struct {
	uuid, parent, kind, model, text, request, time string
	hasCall                                        bool
	usage                                          usage

	calls   []*oldCall
	answers *oldCall // if it is a result
}

type oldCall struct {
	id, tool, input, time string
	failure               string
	hasResult             bool
}

type oldError struct {
	oldCall
	isInterrupt bool
}

func addSessions(im *ingest.Import, old *store.Tx, scratch string) error {
	sessions, err := loadSessions(old)
	if err != nil {
		return err
	}
	for _, s := range sessions { // a copy, so that its rows are not kept
		if err := s.loadRows(old); err != nil {
			return err
		}
		if !s.hasContent() {
			continue
		}
		key, thread := s.identity()
		target, err := im.Open(s.origin(key, thread))
		if err != nil {
			return err
		}
		if target == nil {
			continue
		}
		if err := s.addTo(target, im, thread, scratch); err != nil {
			return err
		}
	}
	return nil
}

// loadSessions includes those that only the plugin's hooks saw, which have no row.
func loadSessions(old *store.Tx) ([]oldSession, error) {
	sessions, err := rows(old, "sessions", `id parent_session_id agent_id is_subagent file_path cwd git_branch model version first_user_prompt
		start_time end_time message_count compaction_count total_input_tokens total_output_tokens total_cache_creation_tokens total_cache_read_tokens`,
		"ORDER BY 1", func(s *oldSession) []any {
			t := &s.totals
			return []any{
				&s.id, &s.parent, &s.agentID, &s.isSubagent, &s.file, &s.dir, &s.branch, &s.model, &s.version, &s.firstPrompt,
				&s.from, &s.to, &s.messageCount, &s.compactions, &t.Input, &t.Output, &t.CacheWrite, &t.CacheRead,
			}
		})
	if err != nil {
		return nil, err
	}
	known := map[string]bool{"": true}
	for i := range sessions {
		known[sessions[i].id] = true
	}
	for _, table := range []string{"messages", "tool_calls", "errors"} {
		ids, err := rows(old, table, "session_id", "GROUP BY 1", func(id *string) []any { return []any{id} })
		if err == nil && len(ids) > 0 {
			err = old.Exec("CREATE INDEX IF NOT EXISTS lore_" + table + " ON " + table + " (session_id)")
		}
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if !known[id] {
				known[id] = true
				sessions = append(sessions, oldSession{id: id})
			}
		}
	}
	types, err := rows(old, "subagents", "agent_id agent_type", "", func(r *[2]string) []any { return []any{&r[0], &r[1]} })
	typeOf := map[string]string{}
	for _, row := range types {
		typeOf[row[0]] = cmp.Or(row[1], typeOf[row[0]])
	}
	for i := range sessions {
		sessions[i].agentType = typeOf[sessions[i].agentID]
	}
	return sessions, err
}

func (s *oldSession) loadRows(old *store.Tx) error {
	const own = "WHERE session_id = ? ORDER BY rowid"
	var err error
	s.messages, err = rows(old, "messages", `uuid parent_uuid type model content_preview request_id timestamp has_tool_use
		input_tokens output_tokens cache_creation_tokens cache_read_tokens service_tier inference_geo`, own, func(m *oldMessage) []any {
		u := &m.usage
		return []any{&m.uuid, &m.parent, &m.kind, &m.model, &m.text, &m.request, &m.time, &m.hasCall, &u.Input, &u.Output, &u.CacheWrite, &u.CacheRead, &u.Tier, &u.Region}
	}, s.id)
	if err != nil {
		return err
	}
	calls, err := rows(old, "tool_calls", "tool_use_id tool_name input_summary timestamp", own,
		func(c *oldCall) []any { return []any{&c.id, &c.tool, &c.input, &c.time} }, s.id)
	if err != nil {
		return err
	}
	s.errors, err = rows(old, "errors", "tool_name input_summary error_message is_interrupt timestamp", own,
		func(e *oldError) []any { return []any{&e.tool, &e.input, &e.failure, &e.isInterrupt, &e.time} }, s.id)
	if err != nil {
		return err
	}
	// A hook and the ingester may both have logged a call.
	seen := map[string]bool{}
	for i, call := range calls {
		if call.id == "" || !seen[call.id] {
			seen[call.id] = true
			s.calls = append(s.calls, &calls[i])
		}
	}
	return nil
}

func (s *oldSession) rowCount() int { return len(s.messages) + len(s.calls) + len(s.errors) }

func (s *oldSession) hasContent() bool {
	return s.rowCount()+s.messageCount > 0 || s.firstPrompt != "" || s.totals != usage{}
}

// identity returns the session and thread that lore would give the transcript. The plugin
// took a session's id from its first line, which after a plan is handed over is another's.
func (s *oldSession) identity() (key, thread string) {
	key, thread, _ = strings.Cut(s.id, "::")
	stem := strings.TrimSuffix(path.Base(project.Clean(s.file)), ".jsonl")
	if named, isSubagents := strings.CutPrefix(stem, "agent-"); isSubagents {
		thread = named
	}
	if s.isSubagent || thread != "" {
		return cmp.Or(s.parent, key), cmp.Or(thread, s.agentID, s.id)
	}
	const uuidLength = 36
	if len(stem) == uuidLength && len(key) == uuidLength {
		return stem, ""
	}
	return key, ""
}

func (s *oldSession) origin(key, thread string) ingest.Origin {
	origin := ingest.Origin{
		Agent: agent, Session: key, Folder: path.Dir(project.Clean(s.file)), Name: key + ".jsonl", Length: int64(1 + s.rowCount()), Wholeness: ingest.Previews,
		Dir: s.dir, Branch: s.branch, ClientVersion: s.version, Subagent: thread != "",
	}
	if thread != "" {
		origin.Name, origin.Automatic = "agent-"+thread+".jsonl", s.firstPrompt == "Warmup" || strings.HasPrefix(thread, "acompact-")
	}
	if s.file == "" {
		origin.Folder = key
	}
	return origin
}

// addTo writes the rows back as the transcript that they came from, and has the real reader
// read that, so that they are classified, joined and counted as any other.
func (s *oldSession) addTo(target *ingest.Target, im *ingest.Import, thread, scratch string) error {
	lines, err := s.reconstruct(im, thread)
	if err != nil {
		return err
	}
	file := filepath.Join(scratch, "session.jsonl")
	if err := os.WriteFile(file, lines, 0o600); err != nil {
		return err
	}
	for batch, err := range claude.New(scratch, nil).Read(transcript.Source{Path: file}, transcript.Checkpoint{}) {
		if err != nil {
			return err
		}
		s.correct(batch, target.Session)
		if err := target.AddRead(batch); err != nil {
			return err
		}
	}
	return nil
}

// correct gives a batch what the reconstruction could not say, and takes away what is true only of that.
func (s *oldSession) correct(b *transcript.Batch, key string) {
	b.Links = slices.DeleteFunc(b.Links, func(l transcript.Link) bool { return l.Session == key })
	for i := range b.Threads {
		b.Threads[i].AgentType = s.agentType
	}
	for i := range b.Messages {
		m := &b.Messages[i]
		m.Offset, m.Call.ResultOffset, m.IsCut = 0, 0, true
	}
	for i := range b.Responses {
		if strings.HasPrefix(b.Responses[i].Key, approximateKey) {
			b.Responses[i].Tariff |= transcript.Approximate
		}
	}
}
