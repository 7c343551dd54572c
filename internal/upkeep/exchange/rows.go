// Package exchange owns lore's exports, and reading them back.
//
// An export is sections, each a JSON array of rows: the files of a folder, or the members
// of one object. Some sections are what a store is rebuilt from: transcripts, with their
// messages and responses, and notes. The others, such as sessions and tool_calls, are
// derived from those for people and spreadsheets, and an import passes over them. No row
// has an id or an order that depends on the store, so equal stores give equal exports.
package exchange

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"lore/internal/index/edits"
	"lore/internal/index/ingest"
	"lore/internal/index/scope"
	"lore/internal/text/diff"
	"lore/internal/text/lineprint"
	"lore/internal/transcript"
)

// A hash is written in hex, since JSON numbers lose bits past 53.
type hash int64

func (h hash) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(h)), nil }

func (h *hash) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("%q is not a hash in hex", text)
	}
	*h = hash(n)
	return nil
}

type transcriptRow struct {
	Number         int           `json:"transcript"` // by which messages and responses name it
	Agent          string        `json:"agent"`
	Session        string        `json:"session_id"`
	Folder         string        `json:"folder"`
	Name           string        `json:"name"`
	Length         int64         `json:"length"`
	Proof          []byte        `json:"checksum"`
	IsPreview      bool          `json:"previews_only"`
	IsPromptsOnly  bool          `json:"prompts_only,omitzero"`
	IsSubagent     bool          `json:"is_subagent"`
	IsAutomatic    bool          `json:"is_automatic"`
	Dir            string        `json:"cwd"`
	Branch         string        `json:"git_branch"`
	Version        string        `json:"version"`
	StartedAt      scope.Instant `json:"start_time"`
	EndedAt        scope.Instant `json:"end_time"`
	InheritedUntil int64         `json:"inherited_until"`
	Machine        string        `json:"machine"`
	Person         string        `json:"person"`
	ReaderVersion  int           `json:"reader_version"`

	// So that an import can tell that nothing is missing.
	Messages  int `json:"message_rows"`
	Responses int `json:"response_rows"`

	Details
	ClientCosts []clientCostRow `json:"client_costs,omitempty"`
	RateLimits  []rateLimitRow  `json:"rate_limits,omitempty"`

	Repositories []recordedRow `json:"repositories,omitempty"`

	id, session int64
}

// Details are what a transcript says of its subagents, its relatives and its name.
type Details struct {
	Threads  []threadRow  `json:"subagents,omitempty"`
	Links    []linkRow    `json:"links,omitempty"`
	Captions []captionRow `json:"captions,omitempty"`
}

// Batch returns the details as ingest takes them.
func (d *Details) Batch() transcript.Batch {
	return transcript.Batch{
		Threads:  convert(d.Threads, func(r threadRow) transcript.Thread { return transcript.Thread(r) }),
		Links:    convert(d.Links, func(r linkRow) transcript.Link { return transcript.Link(r) }),
		Captions: convert(d.Captions, func(r captionRow) transcript.Caption { return transcript.Caption(r) }),
	}
}

// Within leaves out the subagents and captions that would tell of messages which are left out, and
// passes each text through change.
func (d Details) Within(hasThread, hasMessage map[string]bool, change func(string) string) Details {
	kept := Details{Links: d.Links}
	for _, t := range d.Threads {
		if hasThread[t.Key] {
			t.Description = change(t.Description)
			kept.Threads = append(kept.Threads, t)
		}
	}
	for _, c := range d.Captions {
		if hasMessage[c.UID] {
			c.Text = change(c.Text)
			kept.Captions = append(kept.Captions, c)
		}
	}
	return kept
}

// These convert to and from the transcript package's types of the same fields.
type (
	threadRow struct {
		Key         string `json:"subagent_id"`
		AgentType   string `json:"type"`
		Description string `json:"description"`
		CallID      string `json:"tool_use_id"`
	}
	linkRow struct {
		Relation     transcript.Relation `json:"relation"`
		Session      string              `json:"session_id"`
		Signal       string              `json:"signal"`
		Seq          int64               `json:"seq"`
		InheritsCost bool                `json:"inherits_cost"`
	}
	captionRow struct {
		UID  string `json:"uuid"`
		Text string `json:"text"`
	}
	clientCostRow struct {
		Seq   int64   `json:"seq"`
		Time  int64   `json:"time_ms"`
		Model string  `json:"model"`
		USD   float64 `json:"cost_usd"`
	}
	rateLimitRow struct {
		Name        string  `json:"name"`
		Plan        string  `json:"plan"`
		Minutes     int64   `json:"window_minutes"`
		UsedPercent float64 `json:"used_percent"`
		Time        int64   `json:"time_ms"`
		ResetsAt    int64   `json:"resets_at_ms"`
	}
	worktreeRow struct {
		Path   string `json:"path"`
		Origin string `json:"origin"`
	}
)

type position struct {
	Transcript int           `json:"transcript"`
	Session    string        `json:"session_id"`
	Thread     string        `json:"subagent_id,omitempty"`
	Seq        int64         `json:"seq"`
	Time       scope.Instant `json:"timestamp"`
	Dir        string        `json:"cwd"`
	Branch     string        `json:"git_branch"`
}

func (p *position) fields(more ...any) []any {
	return append([]any{&p.Thread, &p.Seq, &p.Time, &p.Dir, &p.Branch}, more...)
}

func (p *position) model() transcript.Position {
	return transcript.Position{Seq: p.Seq, Thread: p.Thread, Time: int64(p.Time), Dir: p.Dir, Branch: p.Branch}
}

// A MessageRow is a message in one transcript. One that a fork copied has a row in each transcript, with one fingerprint.
type MessageRow struct {
	position
	UID         string          `json:"uuid"`
	Type        string          `json:"type"`
	Role        transcript.Role `json:"role"`
	Text        string          `json:"content"`
	Fingerprint hash            `json:"fingerprint"`
	Offset      int64           `json:"offset"`

	Tool         string             `json:"tool_name,omitempty"`
	Action       transcript.Action  `json:"action,omitempty"`
	Outcome      transcript.Outcome `json:"outcome,omitempty"`
	CallID       string             `json:"tool_use_id,omitempty"`
	Output       string             `json:"output,omitempty"`
	ResultUID    string             `json:"result_uuid,omitempty"`
	ResultOffset int64              `json:"result_offset,omitempty"`
	Spawned      string             `json:"spawned_subagent_id,omitempty"`
	Files        []TouchRow         `json:"files,omitempty"`
	Written      []WrittenRow       `json:"written,omitempty"`
}

// A WrittenRow converts to and from [edits.Written].
type WrittenRow struct {
	Path  string `json:"path"`
	Lines []byte `json:"line_fingerprints"`
}

// Kept checks the row, and returns it as ingest takes it.
func (m *MessageRow) Kept() (ingest.KeptMessage, error) {
	kind := transcript.TypeNamed(m.Type)
	if kind == 0 || m.Seq < transcript.GeneratedTitleSeq || m.Seq == math.MaxInt64 {
		return ingest.KeptMessage{}, fmt.Errorf("no message has the type %q and the seq %d", m.Type, m.Seq)
	}
	for _, row := range m.Written {
		if _, err := lineprint.Decode(row.Lines); err != nil {
			return ingest.KeptMessage{}, fmt.Errorf("message %s: %w", m.UID, err)
		}
	}
	return ingest.KeptMessage{
		Message: transcript.Message{Position: m.model(), Offset: m.Offset, UID: m.UID, Type: kind, Text: m.Text, Call: transcript.Call{
			ID: m.CallID, Name: m.Tool, Action: m.Action, Outcome: m.Outcome, Output: m.Output, ResultUID: m.ResultUID, ResultOffset: m.ResultOffset, Spawned: m.Spawned,
		}},
		Fingerprint: int64(m.Fingerprint),
		Touches:     convert(m.Files, func(f TouchRow) ingest.Touch { return ingest.Touch(f) }),
		Written:     convert(m.Written, func(w WrittenRow) edits.Written { return edits.Written(w) }),
	}, nil
}

// A TouchRow converts to [ingest.Touch].
type TouchRow struct {
	Path   string            `json:"path"`
	Action transcript.Action `json:"action"`
	Change diff.Fingerprint  `json:"change,omitzero"`
}

type tokensRow struct {
	Input        int64 `json:"input_tokens"`
	Output       int64 `json:"output_tokens"`
	CacheWrite5m int64 `json:"cache_write_5m_tokens"`
	CacheWrite1h int64 `json:"cache_write_1h_tokens"`
	CacheRead    int64 `json:"cache_read_tokens"`
}

// A ResponseRow is a response in one transcript. Rows with one key are records of one response, which counts once.
type ResponseRow struct {
	position
	Key    hash              `json:"key"`
	Model  string            `json:"model"`
	Tariff transcript.Tariff `json:"tariff"`
	tokensRow
	WebSearches int64     `json:"web_searches"`
	IsEcho      bool      `json:"is_echo"`
	Lines       int64     `json:"lines"`
	LineTokens  tokensRow `json:"line_sums"`
}

// Kept checks the row, and returns it as ingest takes it.
func (r *ResponseRow) Kept() (ingest.KeptResponse, error) {
	const mostTokens = 1 << 40
	counts := []int64{r.Input, r.Output, r.CacheWrite5m, r.CacheWrite1h, r.CacheRead, r.WebSearches}
	if slices.Min(counts) < 0 || slices.Max(counts) > mostTokens {
		return ingest.KeptResponse{}, errors.New("a count of tokens is negative, or too large to be true")
	}
	return ingest.KeptResponse{KeyHash: int64(r.Key), Response: transcript.Response{
		Position: r.model(), Model: r.Model, Tariff: r.Tariff, Tokens: transcript.Tokens(r.tokensRow), WebSearches: r.WebSearches,
		Echo: r.IsEcho, Lines: r.Lines, LineTokens: transcript.Tokens(r.LineTokens),
	}}, nil
}

type listingRow struct {
	Agent       string `json:"agent"`
	Session     string `json:"session_id"`
	Path        string `json:"full_path"`
	FileTime    int64  `json:"file_mtime_ms"`
	FirstPrompt string `json:"first_prompt"`
	Summary     string `json:"summary"`
	Messages    int64  `json:"message_count"`
	Created     string `json:"created"`
	Modified    string `json:"modified"`
	Branch      string `json:"git_branch"`
	Project     string `json:"project_path"`
	Sidechain   bool   `json:"is_sidechain"`
	ListedIn    string `json:"source_index_path"`
}

type lifetimeRow struct {
	Agent          string `json:"agent"`
	AsOf           string `json:"last_computed_date"`
	FirstSession   string `json:"first_session_date"`
	Sessions       int64  `json:"total_sessions"`
	Messages       int64  `json:"total_messages"`
	ToolCalls      int64  `json:"total_tool_calls"`
	ActiveDays     int64  `json:"active_days_count"`
	FavouriteModel string `json:"favorite_model"`
}

type dismissalRow struct {
	ID string `json:"dead_end_id"`
}
