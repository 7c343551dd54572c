// Package search turns a query into ranked hits. Every front end calls [Run].
//
// The query is split into clauses (query.go), and each clause is looked up in the
// index, or failing that by its completions and near spellings (lookup.go). Documents
// outside the filters are dropped before anything is ranked (candidates.go). Vectors add
// candidates (meaning.go). Ranking gathers evidence for each (rank.go) and weighs it (score.go).
// A session's hit opens at its answer (answer.go), and weak.go says when there is likely none.
// Only the best candidates' text is ever read: to check phrases and literal matches
// (verify.go), to see how close the words are (closeness.go), and to cut excerpts (excerpt.go).
package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lore/internal/answer/outcome"
	"lore/internal/answer/session"
	"lore/internal/index/document"
	"lore/internal/index/fulltext"
	"lore/internal/index/request"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 8 << 10

// A Request is a search.
type Request struct {
	Query     string
	Without   []string        // words to leave out
	Role      transcript.Role // "" for all
	Kind      string          // "" for all
	File      string          // only sessions that touched it: a path, or the end of one
	FilePath  string          // File read as a path on this machine
	Touching  []string        // only messages that touched every one of these exact paths
	ByMessage bool            // a hit for each message, not each session
	ByDate    bool            // newest first
	Limit     int
	Mode      Mode // "" for the best that there is
	Explain   bool
	AtLength  int // how many of the best hits have an excerpt long enough to stand for the message

	Vectors *vector.Engine // needed unless Mode is Keyword
	Ahead   *vector.Ahead  // a scan for Query that is under way, or nil

	TomeProjects []string // whose tomes are searched
}

// The kinds of hit.
const (
	KindMessage = "message" // in an agent's history
	KindNote    = "note"
)

// Kinds lists the kinds of memory that a search can be narrowed to.
func Kinds() []string { return []string{KindMessage, KindNote, document.Vault, document.Tome} }

// Check reports what is wrong with a request. No text is ever a syntax error.
func (r Request) Check() error {
	size := len(r.Query) + len(strings.Join(r.Without, ""))
	switch {
	case strings.TrimSpace(r.Query) == "":
		return errors.New("the query is empty")
	case size > MaxQuery:
		return fmt.Errorf("the query is %d bytes long, and the limit is 8 KiB", size)
	case r.Limit < 1:
		return errors.New("the limit must be at least 1")
	}
	return nil
}

// Results are the best hits of a search.
type Results struct {
	Hits        []Hit        `json:"results"`
	Total       int          `json:"total"`                       // sessions or messages, as grouped, and notes
	Notes       int          `json:"total_notes"`                 // of any kind
	AtLeast     bool         `json:"total_is_at_least,omitempty"` // counting stopped early
	Corrections []Correction `json:"corrections"`
	Missing     []string     `json:"missing_words,omitempty"` // that nothing has, and that were not corrected
	Mode        Mode         `json:"mode"`                    // the one used
	Weak        bool         `json:"weak"`                    // nothing found is likely to answer

	// KeywordOnly says why meaning could not be searched, though Request.Mode allowed it.
	KeywordOnly  error `json:"-"`
	HalfEmbedded bool  `json:"-"` // embedding has never been finished
}

// A Correction says that a word matched nothing, and what was searched for instead.
type Correction struct {
	Word    string   `json:"word"`
	Instead []string `json:"instead"`
}

// A Hit is something written down, or a message, which may stand for its session.
type Hit struct {
	Kind        string           `json:"kind"`
	SessionID   string           `json:"session_id"`
	MessageID   string           `json:"message_id"`
	Agent       string           `json:"agent"`
	Project     string           `json:"project"`
	Timestamp   scope.Instant    `json:"timestamp"`
	Role        transcript.Role  `json:"role"`
	Score       float64          `json:"score"`
	Excerpt     string           `json:"excerpt"`
	Highlights  []Span           `json:"highlights"`
	Question    *request.Quote   `json:"question,omitempty"` // the request that led to the message
	Outcome     *outcome.Outcome `json:"outcome,omitempty"`
	Sequel      outcome.Sequel   `json:"-"`     // only from [Recognise]
	Files       []string         `json:"files"` // those that the message touched, and those that Request.File matched
	Title       string           `json:"title"`
	Type        transcript.Type  `json:"type,omitzero"`
	Tool        string           `json:"tool,omitempty"`
	Subagent    string           `json:"subagent_id,omitempty"`
	Report      *session.Report  `json:"report,omitempty"`
	Matches     int              `json:"matching_messages"` // in the session
	ShortID     string           `json:"short_id"`
	ProjectPath string           `json:"project_path"`
	Gone        bool             `json:"gone_from_disk"`
	scope.Author
	OnlyOnHub   string `json:"only_on_hub,omitempty"` // the key of its project there, if it has not been pulled
	Explanation *Parts `json:"explanation,omitempty"`
	Row         int64  `json:"-"` // of the message
	RunnerUp    *Hit   `json:"-"` // the same session's next best answer; only a first hit at length has one

	// For a note, a vault note or a tome's entry.
	Path     string   `json:"path,omitempty"` // of its file
	EntryID  string   `json:"entry_id,omitempty"`
	NoteID   int64    `json:"note_id,omitempty"`
	NoteType string   `json:"note_type,omitempty"`
	Tags     []string `json:"tags,omitempty"`
}

// A search is the state of one [Run].
type search struct {
	Request
	tx    *store.Tx
	in    *scope.Scope
	index *fulltext.Reader
	query query

	scan        *vector.Scan // nil unless meaning counts
	askedMode   Mode
	keywordOnly error
	queryWorth  float32  // the sum of its words' rarities, found or not
	missing     []string // those of its words that nothing has

	depth   depth
	weights evidence

	// These are by clause, once ranking has begun.
	scorers       []scorer
	shares        []float32 // of queryWorth
	sessionShares []float32 // of the query, by rarity among sessions

	corrections []Correction
	touched     map[int64][]string // by session, the files that Request.File matched
	touching    map[uint32]bool    // the messages that Request.Touching allows; nil for all
	inherited   map[uint32]fulltext.Doc
	written     map[uint32]*written
	writtenErr  error
	atLeast     bool
	wantsProse  bool // and no calls; in excerpts too, where a message has code and tables
	isWeak      bool
	runnerUp    *ranked // of the best session, if Request.AtLength asks for much
}

// begin finds a search's candidates.
func begin(tx *store.Tx, in *scope.Scope, req Request) (*search, *candidates, error) {
	if err := req.Check(); err != nil {
		return nil, nil, err
	}
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, nil, err
	}
	s := &search{Request: req, tx: tx, in: in, index: index, query: parseQuery(req.Query, in.Zone), written: map[uint32]*written{}, depth: thorough}
	if err := s.startScan(); err != nil {
		return nil, nil, err
	}
	found, err := s.findCandidates()
	return s, found, cmp.Or(index.Err(), err)
}

// Run searches the scope. It narrows in by Request.File.
func Run(tx *store.Tx, in *scope.Scope, req Request) (*Results, error) {
	s, found, err := begin(tx, in, req)
	if err != nil {
		return nil, err
	}
	results := &Results{Hits: []Hit{}, Corrections: []Correction{}}
	results.Mode = s.Mode
	if s.scan == nil {
		results.Mode = Keyword
	}
	results.KeywordOnly, results.HalfEmbedded = s.keywordOnly, s.scan != nil && !s.scan.IsWhole
	best, err := s.rank(found)
	if err != nil {
		return nil, err
	}
	results.Total = len(found.sessions)
	if req.ByMessage {
		results.Total = len(found.messages)
	}
	for i := range found.messages {
		if isWritten(&found.messages[i].Doc) {
			results.Notes++
		}
	}
	results.AtLeast, results.Weak = s.atLeast, s.isWeak || len(best) == 0
	results.Missing = s.missing
	results.Corrections = append(results.Corrections, s.corrections...)
	if results.Hits, err = s.describe(best); err != nil {
		return nil, err
	}
	found.discountTitles(best, results.Hits)
	if err := s.addCourses(results.Hits); err != nil {
		return nil, err
	}
	return results, cmp.Or(s.addRunnerUp(results.Hits), s.writtenErr, s.index.Err())
}

func (s *search) describe(best []ranked) ([]Hit, error) {
	rows := make([]int64, len(best))
	for i, r := range best {
		rows[i] = int64(r.Session)
	}
	sessions, err := session.ByRow(s.tx, rows)
	if err != nil {
		return nil, err
	}
	authors, err := scope.Authors(s.tx)
	if err != nil {
		return nil, err
	}
	marker := newMarker(&s.query)
	hits := make([]Hit, len(best))
	for i, r := range best {
		marker.length = shortExcerpt
		if i < s.AtLength && !s.isWeak {
			marker.length = longExcerpt
		}
		if isWritten(&r.Doc) {
			hits[i] = s.describeWritten(r, marker, authors[0].Person)
			continue
		}
		m, err := session.LoadMessage(s.tx, int64(r.id))
		if err != nil {
			return nil, err
		}
		of := sessions[int64(r.Session)]
		files := slices.Concat(m.Files, s.touched[of.Row])
		slices.Sort(files)
		hits[i] = Hit{
			Kind: KindMessage, SessionID: of.ID, MessageID: m.ID, Agent: of.Agent, Project: of.Project, Timestamp: scope.Instant(r.Time),
			Role: m.Role, Score: roundScore(r.total()), Files: append([]string{}, slices.Compact(files)...),
			Title: of.Title, Type: m.Type, Subagent: m.Subagent, Report: m.Report, Matches: r.matches, ShortID: of.ShortID, ProjectPath: of.ProjectPath, Gone: of.Gone,
			Author: of.Author, Row: int64(r.id),
		}
		if err := s.addExcerpt(&hits[i], r, m, of, marker); err != nil {
			return nil, err
		}
	}
	for i := 0; s.Explain && i < len(hits); i++ {
		hits[i].Explanation = &best[i].Parts
	}
	return hits, nil
}

func (s *search) addExcerpt(hit *Hit, r ranked, m session.Message, of session.Summary, marker *marker) (err error) {
	best := s.excerptOf(r, m.Text, marker)
	switch {
	case s.wantsProse && m.Type != transcript.Prompt:
		if prose := marker.excerpt(intent.Prose(m.Text)); 2*prose.weight >= best.weight && prose.text != "" {
			best = prose
		}
	case m.Tool != nil:
		hit.Tool = m.Tool.Name
		if output := marker.excerpt(m.Tool.Output); output.weight > best.weight || m.Text == "" {
			best = output
			if m.Tool.ResultID != "" {
				hit.MessageID = m.Tool.ResultID
			}
		}
	case m.Type == transcript.Title:
		// A title is not in the conversation, so the hit opens at its start.
		hit.MessageID, err = store.Value[string](s.tx, "SELECT uid FROM whole_message WHERE source_id = ? AND seq >= 0 ORDER BY seq LIMIT 1", of.MainSource)
		hit.Timestamp = of.StartedAt
	}
	hit.Excerpt, hit.Highlights = best.text, best.spans
	return err
}
