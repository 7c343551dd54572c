package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lore/internal/index/document"
	"lore/internal/index/fulltext"
	"lore/internal/index/note"
	"lore/internal/index/scope"
	"lore/internal/system/samepath"
	"lore/internal/text/redact"
	"lore/internal/transcript"
)

// Notes, vault notes and tomes' entries are documents of the same index and share its
// ranking. What the filters need to know of one is in its row, which is read when a posting
// first leads to it.

// writtenWeight puts what somebody wrote down above any message that matches as well.
const writtenWeight = 1.6

func isWritten(doc *fulltext.Doc) bool { return doc.Flags&fulltext.Written != 0 }

func kindOf(doc *fulltext.Doc) string {
	switch {
	case doc.Flags&fulltext.InVault != 0:
		return document.Vault
	case doc.Flags&fulltext.InTome != 0:
		return document.Tome
	case isWritten(doc):
		return KindNote
	}
	return KindMessage
}

// A written is the hit for one of those, but for its score and excerpt.
type written struct {
	Hit
	text, shown string             // what is searched, and what is excerpted
	document    *document.Document // nil for a note
}

func (s *search) writtenOf(id uint32) *written {
	if s.written[id] == nil {
		var err error
		if doc := s.index.Doc(id); kindOf(&doc) == KindNote {
			s.written[id], err = s.loadNote(id)
		} else {
			s.written[id], err = s.loadDocument(id)
		}
		s.writtenErr = cmp.Or(s.writtenErr, err)
	}
	return s.written[id]
}

func lines(text string) []string {
	return append([]string{}, strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })...)
}

func (s *search) loadNote(id uint32) (*written, error) {
	n, err := note.OfDoc(s.tx, id)
	return &written{text: n.Text(), shown: n.Title + "\n" + string(n.Body), Hit: Hit{
		Kind: KindNote, NoteID: n.ID, NoteType: n.Type, Title: n.Title, Tags: n.TagList(), Files: lines(string(n.FilePath)), SessionID: string(n.SessionID),
		Project: string(n.ProjectName), ProjectPath: string(n.ProjectPath), Timestamp: scope.Instant(n.CreatedAt),
		Author: scope.Author{Person: n.Person, IsOther: n.Person != ""},
	}}, err
}

func (s *search) loadDocument(id uint32) (*written, error) {
	d, err := document.Get(s.tx, id)
	w := &written{text: d.Text, shown: d.BodyText(), document: &d, Hit: Hit{
		Kind: d.Kind, Path: d.Path, EntryID: d.Key, NoteType: d.Type, Title: d.Title, Tags: lines(d.Tags), Files: lines(d.Files), SessionID: d.Session,
		Project: d.Project, Timestamp: scope.Instant(d.Time),
	}}
	return w, err
}

func (s *search) admitsWritten(id uint32, kind string) bool {
	if s.Role != "" {
		return false
	}
	if kind != document.Tome && s.File == "" && s.in.IsEverything() && s.in.Filter.Person+s.in.Filter.Machine == "" {
		return true
	}
	w := s.writtenOf(id)
	if s.File != "" && !slices.ContainsFunc(w.Files, s.meansFile) {
		return false
	}
	if w.document == nil {
		return s.in.HasWritten(w.Project, w.ProjectPath, w.SessionID, int64(w.Timestamp)) && s.in.HasWriter(w.Or(""))
	}
	return (kind != document.Tome || slices.Contains(s.TomeProjects, w.document.Root)) && w.document.IsIn(s.in)
}

// meansFile reports whether a path that somebody wrote down is the file asked about.
func (s *search) meansFile(path string) bool {
	return samepath.EndsWith(path, s.File) || samepath.EndsWith(s.FilePath, path) || s.in.Filter.Comparer().Same(path, s.FilePath)
}

// describeWritten takes the user's name, for what is not another's.
func (s *search) describeWritten(r ranked, marker *marker, user string) Hit {
	w := s.writtenOf(r.id)
	hit, excerpt := w.Hit, s.excerptOf(r, redact.Text(w.shown), marker)
	hit.Person = hit.Or(user)
	hit.Role, hit.Score, hit.Excerpt, hit.Highlights, hit.Matches = transcript.User, roundScore(r.total()), excerpt.text, excerpt.spans, 1
	return hit
}

func roundScore(score float32) float64 { return math.Round(float64(score)*1e4) / 1e4 }
