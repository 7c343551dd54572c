package search

import (
	"math/bits"
	"slices"
	"strings"

	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/text/words"
)

// The index knows which words a message has, but not their order or the punctuation
// between them. What depends on those is settled here, by reading the text.

const (
	// enoughVerified is how many messages must be seen to hold a phrase before the
	// rest, which rank lower, go unread.
	enoughVerified = 200

	// literalChecks is how many of the best messages are read for literal matches.
	literalChecks = 200
	literalBonus  = 1.0
)

func (s *search) textOf(id uint32) (string, error) {
	if doc := s.index.Doc(id); isWritten(&doc) {
		return s.writtenOf(id).text, nil
	}
	return store.Value[string](s.tx, "SELECT text || char(10) || output || char(10) || tool FROM whole_message WHERE id = ?", int64(id))
}

// startOf is [search.textOf] cut to about some length, and never holds a huge message in memory.
func (s *search) startOf(id uint32, length int) (string, error) {
	if doc := s.index.Doc(id); isWritten(&doc) {
		text := s.writtenOf(id).text
		return text[:min(len(text), length)], nil
	}
	return store.Value[string](s.tx, "SELECT substr(substr(text, 1, ?2) || char(10) || substr(output, 1, ?2) || char(10) || tool, 1, ?2) FROM whole_message WHERE id = ?1", int64(id), length)
}

// phraseForm reduces text to its folded words between single spaces.
func phraseForm(text string) string {
	var form strings.Builder
	form.Grow(len(text) + 2)
	form.WriteByte(' ')
	end := 0
	for word := range words.Split(text) {
		if word.Start >= end { // not a pair of characters, which overlaps the one before
			form.WriteString(words.Fold(word.Text))
			form.WriteByte(' ')
			end = word.End
		}
	}
	return form.String()
}

func (s *search) verifyPhrases(found *candidates) error {
	if len(s.query.phrases) == 0 {
		return nil
	}
	order := bestFirst
	if s.ByDate {
		order = newestFirst
	}
	verified, sessions := map[uint32]bool{}, map[uint32]bool{}
	for _, m := range found.top(len(found.messages), order) {
		if len(verified) >= max(enoughVerified, s.Limit) && (s.ByMessage || len(sessions) >= s.Limit) {
			s.atLeast = true
			break
		}
		text, err := s.textOf(m.id)
		if err != nil {
			return err
		}
		form := phraseForm(text)
		if !slices.ContainsFunc(s.query.phrases, func(phrase string) bool { return !strings.Contains(form, phrase) }) {
			verified[m.id], sessions[m.Session] = true, true
		}
	}
	found.keep(func(m *candidate) bool { return verified[m.id] })
	return nil
}

// rewardLiterals raises the best messages that have some of the query exactly as typed.
// Where the query is one such piece, as 10.0.0.12 is, those that have it come before all
// that have only its parts.
func (s *search) rewardLiterals(found *candidates) error {
	literals := s.query.literals
	if len(literals) == 0 || len(found.messages) == 0 {
		return nil
	}
	// A message that has more of the words is likelier to have them in order.
	likeliest := func(a, b *candidate) int {
		if more := bits.OnesCount64(b.clauses) - bits.OnesCount64(a.clauses); more != 0 {
			return more
		}
		return bestFirst(a, b)
	}
	checks, tier := literalChecks, float32(0)
	if len(strings.Fields(s.Query)) == 1 {
		checks, tier = 10*literalChecks, 4*found.top(1, bestFirst)[0].score
	}
	isSentence := len(literals) == 1 && len(strings.Fields(literals[0])) > 1
	matched := 0
	for i, m := range found.top(checks, likeliest) {
		lacksAWord := isSentence && bits.OnesCount64(m.clauses) < s.query.typedClauses()
		if lacksAWord || i >= literalChecks && matched >= literalChecks/2 {
			break
		}
		const longest = 1 << 20 // beyond that, a message only misses the reward
		text, err := s.startOf(m.id, longest)
		if err != nil {
			return err
		}
		text = strings.ToLower(text)
		var share float32
		for _, literal := range literals {
			if strings.Contains(text, literal) {
				share += 1 / float32(len(literals))
			}
		}
		if share > 0 {
			m.score, m.literal, matched = m.score*(1+literalBonus*share)+tier*share, share, matched+1
		}
	}
	return nil
}

// keepFullest keeps the messages that have the most of the query. Sorted by date, any
// other would lead with whatever last used its commonest word.
func (s *search) keepFullest(found *candidates) {
	most := 0
	for i := range found.messages {
		most = max(most, bits.OnesCount64(found.messages[i].clauses))
	}
	found.keep(func(m *candidate) bool { return bits.OnesCount64(m.clauses) == most })
}

// scanForSymbols serves a query with no word in it, such as => or &&, by reading every
// message in scope.
func (s *search) scanForSymbols() error {
	ids, err := store.Column[uint32](s.tx, "SELECT id FROM whole_message WHERE "+s.in.Covers("at")+" AND (instr(text, ?1) OR instr(output, ?1))"+
		" UNION ALL SELECT doc FROM note WHERE instr(title, ?1) OR instr(body, ?1) UNION ALL SELECT doc FROM document WHERE instr(text, ?1) ORDER BY 1", s.query.literals[0])
	if err != nil {
		return err
	}
	c := &clause{weight: 1}
	for _, id := range ids {
		live, err := s.index.Load(id)
		if err != nil {
			return err
		}
		if live {
			c.postings = append(c.postings, fulltext.Posting{Doc: id, Count: 1})
		}
	}
	s.query.clauses = []*clause{c}
	return nil
}
