package search

import (
	"math"

	"lore/internal/fulltext"
	"lore/internal/note"
	"lore/internal/scope"
	"lore/internal/transcript"
)

// Notes are documents of the same index and share its ranking. What the filters need to
// know of one is in its row, which is read when a posting first leads to it.

// noteWeight puts a note above any message that matches as well.
const noteWeight = 1.6

func isNote(doc *fulltext.Doc) bool { return doc.Flags&fulltext.Written != 0 }

func (s *search) noteOf(id uint32) *note.Note {
	if s.notes[id] == nil {
		n, err := note.OfDoc(s.tx, id)
		if s.notes[id] = &n; err != nil {
			s.noteErr = err
		}
	}
	return s.notes[id]
}

func (s *search) admitsNote(id uint32) bool {
	if s.Role != "" || s.Kind != "" && s.Kind != KindNote {
		return false
	}
	if s.File == "" && s.in.IsEverything() {
		return true
	}
	n := s.noteOf(id)
	return n.In(s.in) && (s.File == "" || n.IsAbout(s.File, s.FilePath))
}

func (s *search) describeNote(r ranked, marker *marker) Hit {
	n := s.noteOf(r.id)
	excerpt := marker.excerpt(n.Title + "\n" + string(n.Body))
	hit := Hit{
		Kind: KindNote, NoteID: n.ID, NoteType: n.Type, Tags: n.TagList(), SessionID: string(n.SessionID), Project: string(n.ProjectName),
		ProjectPath: string(n.ProjectPath), Timestamp: scope.Instant(n.CreatedAt), Role: transcript.User, Score: roundScore(r.rankScore),
		Excerpt: excerpt.text, Highlights: excerpt.spans, Files: []string{}, Title: n.Title, Matches: 1,
	}
	if n.FilePath != "" {
		hit.Files = []string{string(n.FilePath)}
	}
	return hit
}

func roundScore(score float32) float64 { return math.Round(float64(score)*1e4) / 1e4 }
