package hub

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"lore/internal/index/atlas"
	"lore/internal/index/ingest"
	"lore/internal/index/note"
	"lore/internal/transcript"
	"lore/internal/upkeep/exchange"
	"lore/internal/upkeep/hub/depot"
)

// This file has what parcels hold. In them, a path is relative to the top of the project.

// The streams that are not a session's. Each is one parcel, which the next replaces.
const (
	notesStream   = 1
	choicesStream = 2 // on the shelf with no project
)

// streamOf is the same on every machine, and tells nothing of a session to one who lacks its id.
func streamOf(agent, session string) int64 {
	return int64(xxhash.Sum64String(agent+"\x00"+session)>>2 | 1<<62)
}

func isSessionStream(stream int64) bool { return stream >= 1<<62 }

// contents are those of one parcel. The stream says which part is set.
type contents struct {
	Session *sessionPart `json:"session,omitempty"`
	Notes   *notesPart   `json:"notes,omitempty"`
	Choices *choicesPart `json:"choices,omitempty"`
}

// A sessionPart is some rows of a session. A row takes the place of an earlier one at its position.
type sessionPart struct {
	Agent       string           `json:"agent"`
	ID          string           `json:"session_id"`
	Title       string           `json:"title"` // for a search of the hub; a store works out its own
	Transcripts []transcriptPart `json:"transcripts"`
}

func (s *sessionPart) messageCount() (n int) {
	for _, t := range s.Transcripts {
		for i := range t.Messages {
			if t.Messages[i].Seq >= 0 { // a title is none
				n++
			}
		}
	}
	return n
}

type transcriptPart struct {
	transcriptHead
	Messages  []exchange.MessageRow  `json:"messages,omitempty"`
	Responses []exchange.ResponseRow `json:"responses,omitempty"`
}

type transcriptHead struct {
	Name           string           `json:"name"` // a hash of its path
	Dir            string           `json:"cwd"`
	Version        string           `json:"version"`
	IsSubagent     bool             `json:"is_subagent"`
	IsAutomatic    bool             `json:"is_automatic"`
	Wholeness      ingest.Wholeness `json:"wholeness"`
	InheritedUntil int64            `json:"inherited_until"`
	exchange.Details
}

type notesPart struct {
	Notes     []note.Exported `json:"notes"`
	Deletions []note.Deletion `json:"deleted_notes"`
}

type choicesPart struct {
	Dismissals map[string]int64 `json:"dismissals"` // as in hub_dismissal
	Merges     []atlas.Choice   `json:"merges"`
	Withheld   []int64          `json:"withheld"` // the streams of the sessions that were forgotten or held back
}

// weight is about how much memory the contents take.
func (c *contents) weight() int {
	const perRow = 400
	bytes := perRow
	if c.Notes != nil {
		for _, n := range c.Notes.Notes {
			bytes += perRow + len(n.Text())
		}
	}
	if c.Session == nil {
		return bytes
	}
	for _, t := range c.Session.Transcripts {
		bytes += perRow * (1 + len(t.Messages) + len(t.Responses))
		for i := range t.Messages {
			bytes += len(t.Messages[i].Text) + len(t.Messages[i].Output)
		}
	}
	return bytes
}

// The limits of what arrives.
const (
	mostText  = 1 << 20 // of a message, and again of its output
	mostLabel = 4 << 10 // of an id, a name, a branch or a path
)

// unseal returns a parcel's contents, if they are all that its stream should have.
func unseal(sealed []byte, stream int64) (*contents, error) {
	var c contents
	if err := depot.Unseal(sealed, &c); err != nil {
		return nil, err
	}
	switch {
	case isSessionStream(stream) && c.Session != nil:
		return &contents{Session: c.Session}, c.Session.check(stream)
	case stream == notesStream && c.Notes != nil:
		return &contents{Notes: c.Notes}, c.Notes.check()
	case stream == choicesStream && c.Choices != nil:
		return &contents{Choices: c.Choices}, nil
	}
	return nil, errors.New("it holds nothing that belongs there")
}

// isID reports whether a text is fit to be named in a command that lore suggests.
func isID(id string) bool {
	isOdd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("-_.:@/+=~# ()", r)
	}
	return id != "" && len(id) <= 200 && !strings.ContainsFunc(id, isOdd)
}

func areShort(labels ...string) bool {
	for _, label := range labels {
		if len(label) > mostLabel {
			return false
		}
	}
	return true
}

func (s *sessionPart) check(stream int64) error {
	if !isID(s.Agent) || !isID(s.ID) || streamOf(s.Agent, s.ID) != stream {
		return errors.New("it does not name its own session")
	}
	for i := range s.Transcripts {
		if err := s.Transcripts[i].check(); err != nil {
			return fmt.Errorf("session %s: %w", s.ID, err)
		}
	}
	return nil
}

var errTooLong = errors.New("it has a text that is over the limit")

func (t *transcriptPart) check() error {
	if !isID(t.Name) || !areShort(t.Dir, t.Version) || t.Wholeness < ingest.Whole || t.Wholeness > ingest.PromptsOnly {
		return errors.New("a transcript is not described properly")
	}
	for i := range t.Messages {
		m := &t.Messages[i]
		if transcript.TypeNamed(m.Type) == 0 {
			return depot.ErrNewer
		}
		if _, err := m.Kept(); err != nil {
			return err
		}
		if max(len(m.Text), len(m.Output)) > mostText || !areShort(m.UID, m.Thread, m.Dir, m.Branch, m.Tool, m.CallID, m.ResultUID, m.Spawned) {
			return errTooLong
		}
	}
	isSeen := map[int64]bool{}
	for i := range t.Responses {
		r := &t.Responses[i]
		kept, err := r.Kept()
		if err != nil {
			return err
		}
		if isSeen[kept.KeyHash] || !areShort(r.Thread, r.Dir, r.Branch, r.Model) {
			return errors.New("a response is repeated, or has a text that is over the limit")
		}
		isSeen[kept.KeyHash] = true
	}
	return nil
}

func (p *notesPart) check() error {
	isSeen := map[string]bool{}
	for _, n := range p.Notes {
		if err := n.CheckSize(); err != nil {
			return err
		}
		if n.UUID == "" || isSeen[n.UUID] || note.IsCopy(n.UUID) || !n.History.IsWhole() || !areShort(n.UUID, n.Type, string(n.FilePath), string(n.SessionID)) {
			return errors.New("a note lacks its own uuid or its versions")
		}
		isSeen[n.UUID] = true
	}
	for _, d := range p.Deletions {
		if d.UUID == "" || d.DeletedAt == 0 || note.IsCopy(d.UUID) || !d.History.IsWhole() {
			return errors.New("a deleted note lacks its uuid, its time or its versions")
		}
	}
	return nil
}

// under returns a parcel's path within a folder, out of which nothing in it can lead.
func under(root, relative string) string {
	return strings.TrimSuffix(root+path.Clean("/"+strings.ReplaceAll(relative, `\`, "/")), "/")
}
