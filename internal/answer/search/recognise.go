package search

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"lore/internal/answer/outcome"
	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/index/vector"
	"lore/internal/store"
	"lore/internal/text/intent"
	"lore/internal/transcript"
)

// Recognising a prompt is a search that nobody asked for. It ranks in the same way, and then speaks only if
// the best match is plainly right (sureness.go).

// A Recognition is a request to recognise a prompt.
type Recognition struct {
	Prompt       string
	IsFirst      bool         // in its session
	Here         *scope.Scope // its project, of which only the names are needed
	Session      string       // whose own messages, copied or not, are no news
	TomeProjects []string
	Limit        int
	WasSaid      func(Hit) bool
	Vectors      *vector.Engine
}

// A recognition is the state of one [Recognise].
type recognition struct {
	search
	asked Recognition
	here  map[uint32]bool // by session, as far as it was asked
}

// Recognise returns the notes that are plainly about what a prompt is about, and then the sessions. Of
// sessions that match about as well, the latest comes first.
func Recognise(tx *store.Tx, r Recognition) ([]Hit, error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, err
	}
	everywhere, err := scope.Filter{}.Resolve(tx)
	if err != nil {
		return nil, err
	}
	s := &recognition{asked: r, here: map[uint32]bool{}, search: search{tx: tx, in: everywhere, index: index, written: map[uint32]*written{}, depth: shallow, wantsProse: true}}
	s.Request = Request{TomeProjects: r.TomeProjects, Mode: Keyword, Vectors: r.Vectors}
	if err := s.lookUpSubject(); err != nil || !s.saysEnough() {
		return nil, err
	}
	found, err := s.findProse()
	if err != nil {
		return nil, err
	}
	s.weights = weightsFor("", s.scan != nil)
	matches, err := s.weighSessions(found)
	if err != nil {
		return nil, err
	}
	hits, err := s.choose(matches)
	if err != nil {
		return nil, err
	}
	// Lesser hits do not take the place of those that were said.
	return slices.DeleteFunc(hits[:min(len(hits), r.Limit)], r.WasSaid), cmp.Or(s.writtenErr, index.Err())
}

// lookUpSubject takes the start of a prompt for a query, in which quotes mean nothing and no spelling is guessed.
func (s *recognition) lookUpSubject() error {
	const start, mostWords, startForMeaning = 2000, 32, 240
	text := intent.WithoutCommandLines(s.asked.Prompt[:min(len(s.asked.Prompt), start)])
	text = withoutAddresses(strings.NewReplacer(`"`, " ", "“", " ", "”", " ", "„", " ").Replace(text))
	s.Query, s.query = strings.ToValidUTF8(text[:min(len(text), startForMeaning)], ""), parseQuery(text, s.in.Zone)
	s.query.literals = nil
	s.query.clauses = s.query.clauses[:min(len(s.query.clauses), mostWords)]
	isQuick, err := s.Vectors.IsQuick(s.tx)
	if err != nil {
		return err
	}
	if isQuick {
		s.Mode = ""
		if err := s.startScan(); err != nil {
			return err
		}
	}
	if err := s.matchAll(); err != nil {
		return err
	}
	s.dropMissing()
	return nil
}

// withoutAddresses keeps only the end of each path and URL, since all of a project's begin alike.
func withoutAddresses(text string) string {
	chunks := strings.Fields(text)
	for i, chunk := range chunks {
		if strings.Count(chunk, "/") > 1 || strings.Contains(chunk, "/") && strings.Contains(chunk, ":") {
			chunk = strings.TrimRight(chunk, "/")
			chunks[i] = chunk[strings.LastIndexByte(chunk, '/')+1:]
		}
	}
	return strings.Join(chunks, " ")
}

// findProse returns what was said or written down, here or with nearly all of the prompt, outside this conversation.
func (s *recognition) findProse() (*candidates, error) {
	const leastShareElsewhere, leastWordsElsewhere = 0.8, 5
	// A fork and its parent are one conversation.
	own, err := store.Column[uint32](s.tx, `SELECT id FROM session WHERE key = ?1 UNION
		SELECT owner.session_id FROM session CROSS JOIN source ON source.session_id = session.id CROSS JOIN message_copy c ON c.source_id = source.id
		CROSS JOIN message ON message.id = message_id CROSS JOIN source owner ON owner.id = message.source_id WHERE key = ?1`, s.asked.Session)
	if err != nil {
		return nil, err
	}
	s.weighClauses()
	isWanted := func(m *candidate) bool {
		switch {
		case isWritten(&m.Doc):
			return s.isAboutHere(m)
		case m.kind() == transcript.Tool || slices.Contains(own, m.Session):
			return false
		}
		return s.isHere(m.Session) || bits.OnesCount64(m.clauses) >= leastWordsElsewhere && s.shareOf(m.clauses) >= leastShareElsewhere
	}
	if err := s.skipBlocks(); err != nil {
		return nil, err
	}
	found := s.collect()
	found.keep(isWanted)
	if err := s.addSimilar(found, isWanted); err != nil {
		return nil, err
	}
	found.countSessions()
	return found, nil
}

// isHere reports whether a session is of the prompt's project. Far fewer are asked about than a project may have.
func (s *recognition) isHere(session uint32) bool {
	isHere, isKnown := s.here[session]
	if !isKnown {
		project, err := store.Value[string](s.tx, "SELECT project FROM session WHERE id = ?", int64(session))
		isHere = slices.Contains(s.asked.Here.Projects, project)
		s.here[session], s.writtenErr = isHere, cmp.Or(s.writtenErr, err)
	}
	return isHere
}

// isAboutHere admits what was written of this project or of none, but not a session's own log.
func (s *recognition) isAboutHere(m *candidate) bool {
	w, here := s.writtenOf(m.id), s.search
	here.in = s.asked.Here
	return w.NoteType != "session" && (w.Project == "" && w.document == nil || w.Project == "" && m.Flags&fulltext.InVault != 0 || here.admitsWritten(m.id, kindOf(&m.Doc)))
}

// choose takes matches, the best first.
func (s *recognition) choose(matches []*sessionMatch) ([]Hit, error) {
	var notes []ranked
	var sessions []*sessionMatch
	for _, match := range matches {
		if !match.isWritten() {
			sessions = append(sessions, match)
		} else if s.isSureOf(match, enoughLead) {
			notes = append(notes, *match.best())
		}
	}
	hits, err := s.describe(notes)
	if err != nil || s.isRoutine(sessions) {
		return hits, err
	}
	cited, err := s.cite(s.sureAmong(sessions))
	return append(hits, cited...), err
}

// passageIn returns the best that was said aloud in a session, or nil. A reply of a few words is the last resort.
func (s *recognition) passageIn(match *sessionMatch) *ranked {
	const fewWords = 120 // bytes
	isSaid := func(r *ranked) bool { return r.isSpoken() && !r.isAside() && !s.isFromAProgram(r) }
	saysSomething := func(r *ranked) bool { return isSaid(r) && (r.kind() != transcript.Reply || r.Size >= fewWords) }
	return cmp.Or(s.bestAnswer(match, saysSomething), s.bestAnswer(match, isSaid))
}

// isFromAProgram reads a prompt, since the index does not tell a client's notice from the user's words.
func (s *recognition) isFromAProgram(r *ranked) bool {
	if r.kind() != transcript.Prompt {
		return false
	}
	const opening = 200
	text, err := s.startOf(r.id, opening)
	s.writtenErr = cmp.Or(s.writtenErr, err)
	return intent.IsMachineMade(text)
}

// cite leaves out a passage of which nothing more is known, where it is only a proposal or a step on the way.
func (s *recognition) cite(sessions []*sessionMatch) (hits []Hit, err error) {
	follower := outcome.NewFollower(s.tx)
	for _, match := range sessions {
		spoken := s.passageIn(match)
		if spoken == nil {
			continue
		}
		described, err := s.describe([]ranked{*spoken})
		if err != nil {
			return nil, err
		}
		hit := described[0]
		course, err := hit.addCourse(follower)
		if err != nil {
			return nil, err
		}
		if hit.Sequel, err = course.Sequel(); err != nil {
			return nil, err
		}
		if !hit.Sequel.IsUnplaced {
			hits = append(hits, hit)
		}
	}
	return hits, nil
}
