package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"lore/internal/answer/session"
	"lore/internal/index/fulltext"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/words"
	"lore/internal/transcript"
)

// A search always has a best hit, however poor. Recognising a prompt is for speaking unasked, so it
// takes a measure that does not depend on the other hits: how much of the prompt, by the rarity of
// its words, one short passage has.
const (
	leastShare, leastWords                   = 0.5, 3
	leastShareElsewhere, leastWordsElsewhere = 0.8, 5 // in another project
	leastWordsOfSentence                     = 4      // where only one sentence matches, which takes leastShareElsewhere of it
	nearBest                                 = 0.8    // a session that has much less than another adds nothing to it

	mostPromptWords = 32
	passageBytes    = 400
)

// fillerWords are words that say what to do, and not to what. A young store cannot tell by counting.
const fillerWords = `please thanks thank hey hi ok okay yes yeah sure now let lets us just also still again really maybe think know want need like would way thing something
	help look take see check show tell give say reply answer ask write read make made do done use try run go get keep put set work start continue next step
	fix add update change create remove implement review test commit push code file line word issue problem error new good right exactly one two first all current repo project
	tool command shell idea open pull request pr branch merge last time earlier remember investigate seems appears probably guess`

// A Recognition is a request to recognise a prompt.
type Recognition struct {
	Prompt       string
	Here         *scope.Scope // its project
	Session      string       // whose own messages, copied or not, are no news
	TomeProjects []string
	Limit        int
	WasSaid      func(Hit) bool
}

// A clauseSet has a bit for each of a prompt's clauses.
type clauseSet uint32

func (c clauseSet) count() int { return bits.OnesCount32(uint32(c)) }

// A recognition is the state of one [Recognise].
type recognition struct {
	search
	worths    []float32 // by clause
	sentences []clauseSet
}

// Recognise returns the notes and sessions that are plainly about what a prompt is about, the
// closest first. Each hit's score is its share of the prompt.
func Recognise(tx *store.Tx, r Recognition) (hits []Hit, err error) {
	index, err := fulltext.NewReader(tx)
	if err != nil {
		return nil, err
	}
	s := &recognition{search: search{tx: tx, in: r.Here, index: index, written: map[uint32]*written{}, Request: Request{TomeProjects: r.TomeProjects}}}
	if err := s.lookUpSubject(r.Prompt); err != nil || len(s.query.clauses) == 0 {
		return nil, err
	}
	found, err := s.likelyPassages(r.Session)
	err = cmp.Or(index.Err(), err)
	marker, seen, repeats := newMarker(&s.query), map[uint32]bool{}, 0
	const mostRead, routine = 40, 3
	for i := 0; err == nil && i < min(len(found), mostRead) && len(hits) < r.Limit+routine; i++ {
		var hit Hit
		var isStrong bool
		if seen[found[i].Session] {
			continue
		}
		hit, isStrong, err = s.judge(found[i], marker)
		if isStrong {
			hits = append(hits, hit)
			seen[found[i].Session] = true
			if hit.Type == transcript.Prompt && hit.Excerpt == marker.excerpt(r.Prompt).text {
				repeats++
			}
		}
	}
	if repeats >= routine { // a prompt that is typed every day wants no reminder of yesterday
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Kind == KindMessage })
	}
	best := 0.0
	for _, h := range hits {
		best = max(best, h.Score)
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Kind == KindMessage && h.Score < nearBest*best })
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(isMessage(a), isMessage(b)), cmp.Compare(b.Score, a.Score))
	})
	// Lesser hits do not take the place of those that were said.
	return slices.DeleteFunc(hits[:min(len(hits), r.Limit)], r.WasSaid), cmp.Or(err, s.writtenErr, index.Err())
}

func isMessage(h Hit) int {
	if h.Kind == KindMessage {
		return 1
	}
	return 0
}

// lookUpSubject makes a clause of each word that tells what a prompt is about.
func (s *recognition) lookUpSubject(prompt string) error {
	const start = 2000
	ordinary, clauseOf := words.Telling(fillerWords), map[string]int{}
	for sentence := range strings.Lines(strings.NewReplacer(". ", ".\n", "? ", "?\n", "! ", "!\n").Replace(prompt[:min(len(prompt), start)])) {
		var has clauseSet
		for word := range words.Split(withoutAddresses(sentence)) {
			term := word.Term()
			if _, isKnown := clauseOf[term]; !isKnown && word.IsTelling() && !slices.Contains(ordinary, term) && len(s.query.clauses) < mostPromptWords {
				c := &clause{typed: word.Text, parts: []part{wordPart(word)}, weight: 1}
				if err := s.match(c); err != nil {
					return err
				}
				clauseOf[term] = len(s.query.clauses)
				s.query.clauses = append(s.query.clauses, c)
				s.worths = append(s.worths, s.worth(c))
			}
			if i, isKnown := clauseOf[term]; isKnown {
				has |= 1 << i
			}
		}
		sentence = strings.TrimSpace(sentence)
		if has.count() >= leastWordsOfSentence && strings.TrimRight(sentence, ".?!") != sentence { // and no pasted line
			s.sentences = append(s.sentences, has)
		}
	}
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

// worth is a clause's rarity, capped so that a misspelt word does not outweigh the rest.
func (s *recognition) worth(c *clause) float32 {
	const oneIn = 500
	return float32(math.Log(1 + min(oneIn, float64(s.index.Docs+1)/float64(len(c.postings)+1))))
}

func (s *recognition) worthOf(set clauseSet) (sum float32) {
	for ; set != 0; set &= set - 1 {
		sum += s.worths[bits.TrailingZeros32(uint32(set))]
	}
	return sum
}

// strength returns the share of the prompt, or of one of its sentences, that a document's passage
// has; or 0 if that is not enough.
func (s *recognition) strength(doc *fulltext.Doc, has clauseSet) float32 {
	all := clauseSet(uint64(1)<<len(s.worths) - 1)
	share, isHere := s.worthOf(has)/s.worthOf(all), isWritten(doc) || s.in.HasSession(int64(doc.Session))
	switch {
	case !isHere && (share < leastShareElsewhere || has.count() < leastWordsElsewhere):
		return 0
	case share >= leastShare && has.count() >= leastWords, has == all && s.isRare():
		return share
	}
	for _, sentence := range s.sentences {
		if part := s.worthOf(has&sentence) / s.worthOf(sentence); part >= leastShareElsewhere && (has&sentence).count() >= leastWordsOfSentence {
			return leastShare * part
		}
	}
	return 0
}

// isRare reports whether a prompt of few words says enough: it is two rare ones, or a long identifier.
func (s *recognition) isRare() bool {
	const fewHolders, oneIn, longIdentifier = 5, 500, 12
	clauses := s.query.clauses
	return !slices.ContainsFunc(clauses, func(c *clause) bool { return len(c.postings) > max(fewHolders, int(s.index.Docs)/oneIn) }) &&
		(len(clauses) > 1 || len(clauses[0].typed) >= longIdentifier && len(words.Word{Text: clauses[0].typed}.Terms(nil)) > 2)
}

// likelyPassages returns the prose that has enough of the prompt anywhere in it, the shortest
// and fullest first.
func (s *recognition) likelyPassages(current string) (found []*candidate, err error) {
	own, err := store.Column[uint32](s.tx, "SELECT id FROM session WHERE key = ?", current)
	if err != nil {
		return nil, err
	}
	// A fork and its parent are one conversation.
	related, err := store.Column[uint32](s.tx, `SELECT DISTINCT owner.session_id FROM session CROSS JOIN source ON source.session_id = session.id
		CROSS JOIN message_copy c ON c.source_id = source.id CROSS JOIN message ON message.id = message_id CROSS JOIN source owner ON owner.id = message.source_id WHERE key = ?`, current)
	matched := make([]clauseSet, s.index.LastID+1)
	for i, c := range s.query.clauses {
		for _, p := range c.postings {
			matched[p.Doc] |= 1 << i
		}
	}
	docOf := s.index.InOrder()
	for id, has := range matched {
		// As a note of this project, it would need the least.
		if has.count() < min(leastWords, len(s.worths)) || s.strength(&fulltext.Doc{Flags: fulltext.Written}, has) == 0 {
			continue
		}
		m := candidate{Doc: docOf(uint32(id)), id: uint32(id)}
		if transcript.Type(m.Type) == transcript.Tool || s.strength(&m.Doc, has) == 0 || slices.Contains(own, m.Session) || slices.Contains(related, m.Session) {
			continue
		}
		if isWritten(&m.Doc) && s.isAboutHere(&m) || m.Flags == 0 && slices.Contains([]transcript.Type{transcript.Prompt, transcript.Answer, transcript.Reply, transcript.Plan}, m.kind()) {
			m.score = s.worthOf(has) * weight(&m.Doc) / float32(math.Log(passageBytes+float64(m.Size)))
			found = append(found, new(m))
		}
	}
	slices.SortFunc(found, bestFirst)
	return found, err
}

// isAboutHere admits what was written of this project or of none, but not a session's own log.
func (s *recognition) isAboutHere(m *candidate) bool {
	w, kind := s.writtenOf(m.id), kindOf(&m.Doc)
	return w.NoteType != "session" && (w.Project == "" && w.root == "" || w.Project == "" && m.Flags&fulltext.InVault != 0 || s.admitsWritten(m.id, kind))
}

// judge reads a candidate, and reports whether one passage of it has enough of the prompt.
func (s *recognition) judge(m *candidate, marker *marker) (hit Hit, isStrong bool, err error) {
	var text string
	if isWritten(&m.Doc) {
		text = s.writtenOf(m.id).text
	} else {
		message, err := session.LoadMessage(s.tx, int64(m.id))
		if err != nil {
			return hit, false, err
		}
		text = message.Text
	}
	share := s.strongestPassage(marker, text, &m.Doc)
	if share == 0 {
		return hit, false, nil
	}
	hits, err := s.describe([]ranked{{candidate: m, Parts: Parts{Words: share, DateFactor: 1}}})
	if err != nil {
		return hit, false, err
	}
	return hits[0], true, nil
}

// strongestPassage returns the greatest strength of any. A note is about one thing, so its passages are longer.
func (s *recognition) strongestPassage(marker *marker, text string, doc *fulltext.Doc) (share float32) {
	const mostBytes = 20_000
	reach := max(passageBytes, 25*len(s.worths))
	if isWritten(doc) {
		reach *= 4
	}
	lastAt := make([]int, len(s.worths))
	for _, found := range marker.marks(text[:min(len(text), mostBytes)]) {
		lastAt[marker.clauses[found.pattern]] = found.End
		var has clauseSet
		for i, at := range lastAt {
			if at > 0 && found.End-at <= reach {
				has |= 1 << i
			}
		}
		share = max(share, s.strength(doc, has))
	}
	return share
}
