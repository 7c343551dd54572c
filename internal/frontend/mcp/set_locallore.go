package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lore/internal/answer/search"
	"lore/internal/answer/session"
	"lore/internal/index/scope"
	"lore/internal/service"
	"lore/internal/transcript"
	"lore/internal/upkeep/keeper"
)

// LocalLore's three tools, with its names, parameters and results. Its users delete a
// transcript to be rid of it, so sessions that are gone from disk are hidden.

func (s *server) addLocalLoreTools() {
	addStructured(s, tool{name: "locallore_search", access: reads, about: "Search the messages of earlier coding sessions. " + quoting}, s.localSearch)
	addStructured(s, tool{name: "locallore_context", access: reads, about: "Read the messages around a search result. " + quoting}, localContext)
	addStructured(s, tool{name: "locallore_status", access: reads, about: "Show the state of the index."}, s.localStatus)
}

type localSearchInput struct {
	Query   string   `json:"query"`
	Project *string  `json:"project,omitempty" jsonschema:"name or path"`
	After   *string  `json:"after,omitempty" jsonschema:"an ISO date or time, inclusive"`
	Before  *string  `json:"before,omitempty" jsonschema:"an ISO date or time, exclusive"`
	Role    *string  `json:"role,omitempty" jsonschema:"user, assistant or tool"`
	Files   []string `json:"files,omitempty" jsonschema:"exact paths, all of which the message touched"`
	Limit   *int     `json:"limit,omitempty" jsonschema:"default 8, from 1 to 25"`
}

type localHit struct {
	SessionID string          `json:"session_id"`
	MessageID string          `json:"message_id"`
	Project   *string         `json:"project"`
	Timestamp *string         `json:"timestamp"`
	Role      transcript.Role `json:"role"`
	Score     float64         `json:"score"`
	Excerpt   string          `json:"excerpt"`
	Files     []string        `json:"files"`
}

type localResults struct {
	Results []localHit `json:"results"`
	Index   struct {
		LastRefresh   *string `json:"last_refresh"`
		RefreshErrors int     `json:"refresh_errors"`
	} `json:"index"`
}

func (s *server) localSearch(ctx context.Context, call *service.Call, in localSearchInput) (out localResults, err error) {
	role := orEmpty(in.Role)
	if role != "" && !slices.Contains(roles(), role) {
		return out, fmt.Errorf("%q is not a role; choose from %s", role, strings.Join(roles(), ", "))
	}
	from, err := startOf("after", orEmpty(in.After), call.Now())
	if err != nil {
		return out, err
	}
	to, err := startOf("before", orEmpty(in.Before), call.Now())
	if err != nil {
		return out, err
	}
	filter := service.Filter{Filter: scope.Filter{Project: orEmpty(in.Project), Period: scope.Period{From: from, To: to}}}
	const usual = 8
	req := search.Request{Query: in.Query, Role: transcript.Role(role), Touching: in.Files, Limit: clamped(in.Limit, usual, 1, mostHits)}
	found, err := call.SearchOnDisk(ctx, filter, req)
	if err != nil {
		return out, err
	}
	out.Results = []localHit{}
	for _, hit := range found.Hits {
		out.Results = append(out.Results, localHit{
			hit.SessionID, hit.MessageID, orNull(hit.Project), isoTime(hit.Timestamp), hit.Role, hit.Score, opening(hit.Message, hit.MessageID), hit.Files,
		})
	}
	out.Index.LastRefresh = s.lastRefresh(call, found.ScannedAt)
	out.Index.RefreshErrors = found.UnreadableFiles
	return out, nil
}

// startOf reads a time in UTC, as LocalLore's comparison of ISO text does.
func startOf(name, value string, now time.Time) (time.Time, error) {
	// LocalLore compared these as text, so any beginning of a timestamp would do.
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15", "2006"} {
		if at, err := time.Parse(layout, value); err == nil {
			return at, nil
		}
	}
	period, err := scope.ParsePeriod(value, "", now.UTC())
	if err != nil {
		err = fmt.Errorf("%s %q is not a time; write 2026-03-14 or 2026-03-14T09:30:00Z", name, value)
	}
	return period.From, err
}

type localContextInput struct {
	Session string `json:"session_id"`
	Message string `json:"message_id"`
	Before  *int   `json:"before,omitempty" jsonschema:"default 3, at most 10"`
	After   *int   `json:"after,omitempty" jsonschema:"default 3, at most 10"`
}

type localMessage struct {
	MessageID string          `json:"message_id"`
	Role      transcript.Role `json:"role"`
	Timestamp *string         `json:"timestamp"`
	Text      string          `json:"text"`
}

type localWindow struct {
	SessionID string         `json:"session_id"`
	Selected  string         `json:"selected_message_id"`
	Messages  []localMessage `json:"messages"`
}

func localContext(ctx context.Context, call *service.Call, in localContextInput) (out localWindow, err error) {
	if in.Message == "" {
		return out, errors.New("message_id is empty; a search gives ids")
	}
	window := session.Window{Before: clamped(in.Before, 3, 0, 10), After: clamped(in.After, 3, 0, 10)}
	c, err := showSession(ctx, call, session.View{Session: in.Session, Around: in.Message, Window: &window})
	if err != nil {
		return out, err
	}
	if c.Session.Gone || c.Session.IsElsewhere {
		return out, fmt.Errorf("no session on disk has the id %q; a search gives ids", in.Session)
	}
	out.SessionID = c.Session.ID
	for _, m := range c.Messages {
		id := m.ID
		if m.Selected {
			if m.Tool != nil && strings.HasPrefix(m.Tool.ResultID, in.Message) {
				id = m.Tool.ResultID
			}
			out.Selected = id
		}
		out.Messages = append(out.Messages, localMessage{id, m.Role, isoTime(m.Timestamp), opening(m, id)})
	}
	return out, nil
}

// localState has LocalLore's daemon's fields too. Without lore's, a refresh is the catching up
// of the call itself, which keeps no tally, so those are null.
type localState struct {
	SchemaVersion    int      `json:"schema_version"`
	LastRefresh      *string  `json:"last_refresh"`
	Sessions         int      `json:"sessions"`
	Messages         int      `json:"messages"`
	EmbeddedMessages int      `json:"embedded_messages"`
	EmbeddingModel   *string  `json:"embedding_model_id"`
	ImportErrors     []string `json:"import_errors"`
	DaemonVersion    string   `json:"daemon_version"`
	UptimeSeconds    float64  `json:"uptime_seconds"`
	RefreshState     string   `json:"refresh_state"`
	StartedAt        *string  `json:"last_refresh_started_at"`
	CompletedAt      *string  `json:"last_refresh_completed_at"`
	SucceededAt      *string  `json:"last_successful_refresh_at"`
	Duration         *float64 `json:"last_refresh_duration_seconds"`
	Queued           bool     `json:"refresh_queued"`
	FilesAdded       *int     `json:"last_refresh_files_added"`
	FilesRemoved     *int     `json:"last_refresh_files_removed"`
	MessagesAdded    *int     `json:"last_refresh_messages_added"`
	MessagesRemoved  *int     `json:"last_refresh_messages_removed"`
	BackgroundError  *string  `json:"last_background_error"`
}

func (s *server) localStatus(ctx context.Context, call *service.Call, _ struct{}) (localState, error) {
	held, err := call.StatusOnDisk(ctx)
	if err != nil {
		return localState{}, err
	}
	refreshed := s.lastRefresh(call, held.ScannedAt)
	out := localState{
		SchemaVersion: held.SchemaVersion, Sessions: held.Sessions - held.GoneSessions, Messages: held.MessagesOnDisk,
		EmbeddedMessages: held.EmbeddedMessages, EmbeddingModel: orNull(held.Model),
		LastRefresh: refreshed, StartedAt: refreshed, CompletedAt: refreshed, SucceededAt: refreshed, RefreshState: cmp.Or(when(call.IsStale(), "indexing"), "idle"),
		ImportErrors: []string{}, DaemonVersion: s.Version, UptimeSeconds: time.Since(s.started).Round(time.Millisecond).Seconds(),
	}
	for _, p := range held.Problems {
		if p.Kind != transcript.UnknownRecord {
			out.ImportErrors = append(out.ImportErrors, p.File)
		}
	}
	out.ImportErrors = slices.Compact(out.ImportErrors)
	if s.Keeper != nil {
		out.addRefresh(s.Keeper.State())
	}
	return out, nil
}

func (l *localState) addRefresh(k keeper.State) {
	l.RefreshState, l.Queued, l.BackgroundError = string(k.Phase), k.Queued, orNull(k.Error)
	l.StartedAt, l.CompletedAt, l.SucceededAt = isoTimeOf(k.StartedAt), isoTimeOf(k.CompletedAt), isoTimeOf(k.SucceededAt)
	l.Duration, l.FilesAdded, l.FilesRemoved = new(k.Took.Round(time.Millisecond).Seconds()), &k.Report.Files, &k.Report.Gone
	l.MessagesAdded, l.MessagesRemoved = new(max(0, k.Report.Messages)), new(max(0, -k.Report.Messages))
}

// lastRefresh is when the index was last known to be current.
func (s *server) lastRefresh(call *service.Call, scannedAt scope.Instant) *string {
	switch {
	case s.Keeper != nil:
		return isoTimeOf(s.Keeper.State().SucceededAt)
	case !call.IsStale():
		return isoTimeOf(call.Now())
	}
	return isoTime(scannedAt)
}

func isoTimeOf(at time.Time) *string { return isoTime(scope.Instant(max(0, at.UnixMilli()))) }

// opening returns the first 500 characters of the record with an id: a message, or its tool's result.
func opening(m session.Message, id string) string {
	if m.Tool != nil && id == m.Tool.ResultID {
		m.Text = m.Tool.Output
	}
	return fmt.Sprintf("%.500s", m.Text)
}

func isoTime(at scope.Instant) *string {
	return orNull(when(at != 0, at.In(time.UTC).Format("2006-01-02T15:04:05.000Z")))
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func orEmpty(text *string) string { return *cmp.Or(text, new(string)) }
