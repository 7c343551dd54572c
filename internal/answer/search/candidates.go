package search

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"lore/internal/index/activity"
	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/transcript"
)

// A candidate is a message that matches and passes every filter.
type candidate struct {
	fulltext.Doc
	id      uint32
	score   float32 // of its own words
	literal float32 // the share of the literals that it has, if it was checked
	clauses uint64  // a bit for each that it matches
}

func (c *candidate) kind() transcript.Type { return transcript.Type(c.Type) }

// candidates are the messages of a search, with a way from a posting to its message.
type candidates struct {
	messages []candidate
	slots    slotTable      // by document: its index in messages plus one, or less if it is none
	sessions map[uint32]int // the number of candidates in each
}

const rejected = -1

func (c *candidates) at(doc uint32) *candidate {
	if slot := c.slots.get(doc); slot > 0 {
		return &c.messages[slot-1]
	}
	return nil
}

// keep drops the candidates that fail a test.
func (c *candidates) keep(test func(*candidate) bool) {
	kept := c.messages[:0]
	for i := range c.messages {
		m := &c.messages[i]
		slot := c.slots.at(m.id)
		*slot = rejected
		if test(m) {
			kept = append(kept, *m)
			*slot = int32(len(kept))
		}
	}
	c.messages = kept
}

func (s *search) findCandidates() (*candidates, error) {
	if err := s.narrowToFile(); err != nil {
		return nil, err
	}
	if err := s.loadTouching(); err != nil {
		return nil, err
	}
	if err := s.loadInherited(); err != nil {
		return nil, err
	}
	lookUp := s.lookUp
	if len(s.query.clauses) == 0 {
		lookUp, s.scan, s.Mode = s.scanForSymbols, nil, Keyword
	}
	if err := lookUp(); err != nil {
		return nil, err
	}
	if err := s.skipBlocks(); err != nil {
		return nil, err
	}
	found, isWanted, err := s.collectWanted()
	if err == nil && s.query.phrases != nil && s.hasSkipped() && len(found.messages) < enoughVerified {
		s.skipNothing() // the best blocks have its words, and others may have them in order
		s.atLeast = false
		found, isWanted, err = s.collectWanted()
	}
	if err != nil {
		return nil, err
	}
	if !s.ByDate || s.Mode == Semantic {
		if err := s.rewardLiterals(found); err != nil {
			return nil, err
		}
	}
	if err := s.addSimilar(found, isWanted); err != nil {
		return nil, err
	}
	if s.Mode == Semantic {
		s.keepSimilar(found)
	} else if s.ByDate {
		s.keepFullest(found)
	}
	if err := s.dropRepeatedReports(found); err != nil {
		return nil, err
	}
	found.countSessions()
	return found, nil
}

func (c *candidates) countSessions() {
	c.sessions = map[uint32]int{}
	for i := 0; i < len(c.messages); {
		session, from := c.messages[i].Session, i
		for i < len(c.messages) && c.messages[i].Session == session {
			i++
		}
		c.sessions[session] += i - from
	}
}

// collectWanted is [search.collect] for the messages that have every phrase, and no word that is to be left out.
func (s *search) collectWanted() (found *candidates, isWanted func(*candidate) bool, err error) {
	found = s.collect()
	if isWanted, err = s.leaveOut(found); err != nil {
		return nil, nil, err
	}
	return found, isWanted, s.verifyPhrases(found)
}

// collect scores every posting that is to be ranked and passes the filters.
func (s *search) collect() *candidates {
	var required uint64
	found := &candidates{slots: newSlotTable(s.index.LastID)}
	least, count := s.markWorth(found.slots)
	found.messages = make([]candidate, 0, count) // memory that is not used costs nothing
	for id, slot := range found.slots.inUse {
		if *slot < least {
			*slot, s.atLeast = 0, true // it may yet be found by its meaning
		} else if doc, ok := s.admitDoc(id, s.index.Peek(id)); ok && (!s.wantsProse || doc.Type != uint8(transcript.Tool)) {
			found.messages = append(found.messages, candidate{Doc: doc, id: id})
			*slot = int32(len(found.messages))
		} else {
			*slot = rejected
		}
	}
	for i, c := range s.query.clauses {
		scorer := s.scorerOf(c)
		for _, p := range c.ranked {
			if m := found.at(p.Doc); m != nil {
				m.score += scorer.score(m, p.Count)
				m.clauses |= 1 << i
			}
		}
		if c.required {
			required |= 1 << i
		}
	}
	if required != 0 {
		found.keep(func(m *candidate) bool { return m.clauses&required == required })
	}
	return found
}

// enoughCandidates is how many candidates a search of everything needs. In a large history a sentence of
// common words has many times more, and those with the least of it are never among the best.
const enoughCandidates = 50_000

// markWorth gives each document a number that rises with how much of the query it has. It returns
// the least that is worth ranking, and how many have that.
func (s *search) markWorth(worths slotTable) (least int32, count int) {
	const steps = 4 // to a unit of rarity
	var most int32
	for _, c := range s.query.clauses {
		worth := 1 + int32(steps*s.scorerOf(c).rarity)
		most += worth
		for _, p := range c.ranked {
			*worths.at(p.Doc) += worth
		}
	}
	having := make([]int, most+1)
	for _, worth := range worths.inUse {
		having[*worth]++
	}
	isFiltered := s.isFiltered() || s.query.phrases != nil
	for least = most + 1; least > 1 && (isFiltered || count < enoughCandidates); {
		least--
		count += having[least]
	}
	if isFiltered {
		count = min(count, enoughCandidates)
	}
	return least, count
}

// admit applies the filters to a document.
func (s *search) admit(id uint32) (fulltext.Doc, bool) { return s.admitDoc(id, s.index.Doc(id)) }

func (s *search) admitDoc(id uint32, doc fulltext.Doc) (fulltext.Doc, bool) {
	if kind := kindOf(&doc); s.Kind != "" && s.Kind != kind || s.touching != nil && !s.touching[id] {
		return doc, false
	} else if kind != KindMessage {
		return doc, s.admitsWritten(id, kind)
	}
	if t := transcript.Type(doc.Type); s.Role != "" && t.Role() != s.Role || t == transcript.Title && s.ByMessage {
		return doc, false
	}
	if !s.in.HasSession(int64(doc.Session)) {
		inFork, ok := s.inherited[id]
		if !ok {
			return doc, false
		}
		doc.Session, doc.Place, doc.Position = inFork.Session, inFork.Place, inFork.Position
	}
	return doc, s.in.HasTime(doc.Time) && s.in.HasPlace(int64(doc.Place))
}

// loadInherited finds the copied history of the forks in scope, which belongs to the
// search even when the session that owns it does not.
func (s *search) loadInherited() error {
	if s.in.Sessions == nil {
		return nil
	}
	s.inherited = map[uint32]fulltext.Doc{}
	return s.tx.Each(`SELECT message_id, session_id, place_id, prose_before
		FROM session CROSS JOIN source ON source.session_id = session.id CROSS JOIN message_copy ON source_id = source.id
		WHERE `+s.in.SessionsIn("session.id")+" ORDER BY key DESC, seq DESC", func(row store.Row) error {
		var id uint32
		var doc fulltext.Doc
		err := row.Scan(&id, &doc.Session, &doc.Place, &doc.Position)
		s.inherited[id] = doc
		return err
	})
}

func (s *search) narrowToFile() error {
	if s.File == "" {
		return nil
	}
	atPath, err := activity.FilesAt(s.tx, s.in.Filter.Comparer(), s.FilePath)
	if err != nil {
		return err
	}
	ending := "/" + strings.TrimPrefix(project.Clean(s.File), "/")
	s.touched = map[int64][]string{}
	var sessions []int64
	// The same file in another worktree has the same project and relative path.
	err = s.tx.Each(`
		WITH named AS MATERIALIZED (SELECT project, relative_path FROM file WHERE id IN (SELECT value FROM json_each(?1))
			OR substr('/' || path, -length(?2)) = ?2 OR substr('/' || path, -length(?3)) = ?3),
		touched AS MATERIALIZED (SELECT message_id, path FROM file CROSS JOIN file_touch ON file_id = file.id
			WHERE (project, relative_path) IN (SELECT project, relative_path FROM named))
		SELECT session_id, path FROM touched CROSS JOIN message ON message.id = message_id CROSS JOIN source ON source.id = source_id
		UNION
		SELECT session_id, path FROM touched CROSS JOIN message_copy USING (message_id) CROSS JOIN source ON source.id = source_id`,
		func(row store.Row) error {
			var session int64
			var path string
			err := row.Scan(&session, &path)
			sessions = append(sessions, session)
			s.touched[session] = append(s.touched[session], path)
			return err
		}, store.List(atPath), norm.NFC.String(ending), norm.NFD.String(ending))
	s.in.KeepSessions(sessions, "no session touched a file named %q", s.File)
	return err
}

func (s *search) loadTouching() error {
	for _, path := range s.Touching {
		rows, err := store.Column[uint32](s.tx, "SELECT message_id FROM file CROSS JOIN file_touch ON file_id = file.id WHERE path = ?", project.Clean(path))
		if err != nil {
			return err
		}
		kept := map[uint32]bool{}
		for _, row := range rows {
			kept[row] = s.touching == nil || s.touching[row]
		}
		s.touching = kept
	}
	return nil
}

// leaveOut drops the messages that hold a word of Request.Without. Where hits are
// sessions, it drops those in which such a message matched, or somebody said the word.
func (s *search) leaveOut(found *candidates) (isWanted func(*candidate) bool, err error) {
	messages, sessions := map[uint32]bool{}, map[uint32]bool{}
	for _, text := range s.Without {
		unwanted := clause{}
		for _, group := range groupWords(text) {
			for _, word := range group {
				unwanted.parts = append(unwanted.parts, part{terms: []string{word.Term()}})
			}
		}
		if err := s.match(&unwanted); err != nil {
			return nil, err
		}
		for _, p := range unwanted.postings {
			messages[p.Doc] = true
			if m := found.at(p.Doc); m != nil {
				sessions[m.Session] = true
			} else if doc := s.index.Doc(p.Doc); transcript.Type(doc.Type).IsProse() {
				sessions[doc.Session] = true
			}
		}
	}
	isWanted = func(m *candidate) bool { return !messages[m.id] && (s.ByMessage || !sessions[m.Session]) }
	if len(messages) > 0 {
		found.keep(isWanted)
	}
	return isWanted, nil
}

// top returns the n best candidates in order, without sorting them all.
func (c *candidates) top(n int, compare func(a, b *candidate) int) []*candidate {
	var best []*candidate
	trim := func() {
		slices.SortFunc(best, compare)
		best = best[:min(n, len(best))]
	}
	var worst *candidate
	for i := range c.messages {
		if m := &c.messages[i]; worst == nil || compare(m, worst) < 0 {
			best = append(best, m)
			if len(best)/2 >= n {
				trim()
				worst = best[n-1]
			}
		}
	}
	trim()
	return best
}

// newestFirst breaks ties by content and not by id, which depends on reading order.
func newestFirst(a, b *candidate) int {
	if a.Time != b.Time {
		return cmp.Compare(b.Time, a.Time)
	}
	return cmp.Or(cmp.Compare(b.Position, a.Position), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Size, b.Size))
}

func bestFirst(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return newestFirst(a, b)
}
