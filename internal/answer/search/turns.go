package search

import (
	"math"

	"lore/internal/index/fulltext"
	"lore/internal/store"
	"lore/internal/transcript"
)

// A turn is a prompt and all that follows it, up to the next. It is taken as one passage, since a
// question names what its answer only points at.
type turn struct {
	proseBytes int
	counts     []float32 // by clause
	similarity float32   // of its nearest message
	conclusion uint32    // the document of its last reply, unless a call came after that
}

// addTurns gives the messages of some sessions their turns, and the evidence of those.
func (s *search) addTurns(matches []*sessionMatch) error {
	var turns, bytes int
	for _, match := range matches {
		all, err := s.splitIntoTurns(match)
		if err != nil {
			return err
		}
		for _, t := range all {
			turns, bytes = turns+1, bytes+t.proseBytes
		}
	}
	usualBytes := max(1, float32(bytes)/float32(max(1, turns)))
	for _, match := range matches {
		for i := range match.messages {
			match.messages[i].addToTurn()
		}
		for i := range match.messages {
			s.takeFromTurn(&match.messages[i], usualBytes)
		}
	}
	return nil
}

// splitIntoTurns goes through a session's messages by their records in the index, and reads no text.
func (s *search) splitIntoTurns(match *sessionMatch) (turns []*turn, err error) {
	if match.isWritten() {
		return nil, nil
	}
	byID := make(map[uint32]*ranked, len(match.messages))
	for i := range match.messages {
		byID[match.messages[i].id] = &match.messages[i]
	}
	var current [2]*turn // of the main thread, and of subagents, whose messages may lie among its
	var id, source, lastSource int64
	err = s.tx.Each(`SELECT message.id, source_id FROM source CROSS JOIN message ON source_id = source.id
		WHERE session_id = ? AND seq >= 0 ORDER BY source.id, seq`, func(row store.Row) error {
		if err := row.Scan(&id, &source); err != nil {
			return err
		}
		if source != lastSource {
			current, lastSource = [2]*turn{}, source
		}
		doc := s.index.Doc(uint32(id))
		thread, kind := doc.Flags&fulltext.InSubagent, transcript.Type(doc.Type)
		if current[thread] == nil || kind == transcript.Prompt || kind == transcript.Command || kind == transcript.Task {
			current[thread] = &turn{}
			turns = append(turns, current[thread])
		}
		current[thread].add(uint32(id), doc)
		if doc.Flags&fulltext.ChangesFile != 0 {
			match.editBytes += int(doc.Size)
		}
		if r := byID[uint32(id)]; r != nil {
			r.inTurn = current[thread]
		}
		return nil
	}, int64(match.row))
	return turns, err
}

func (t *turn) add(id uint32, doc fulltext.Doc) {
	kind := transcript.Type(doc.Type)
	if kind.IsProse() {
		t.proseBytes += int(doc.Size)
	}
	switch kind {
	case transcript.Reply:
		t.conclusion = id
	case transcript.Tool:
		t.conclusion = 0
	}
}

// addToTurn makes a turn of its own for a note, a title, or what a fork copied.
func (r *ranked) addToTurn() {
	if r.inTurn == nil {
		r.inTurn = &turn{proseBytes: int(r.Size), conclusion: r.id}
	}
	if r.kind() == transcript.Tool {
		return
	}
	t := r.inTurn
	if t.counts == nil {
		t.counts = make([]float32, len(r.counts))
	}
	for i, count := range r.counts {
		t.counts[i] += float32(count)
	}
	if r.Similarity != nil {
		t.similarity = max(t.similarity, *r.Similarity)
	}
}

func (s *search) takeFromTurn(r *ranked, usualBytes float32) {
	const bias = 0.75
	t := r.inTurn
	for i, count := range t.counts {
		r.turn += s.shares[i] * saturated(count, float32(t.proseBytes)/usualBytes, bias)
	}
	if isMachines(&r.Doc) {
		r.turn *= weight(&r.Doc)
	}
	r.turnSimilarity = max(r.similarity, t.similarity)
	r.isConclusion = t.conclusion == r.id
	r.standing = standingOf(r)
}

// addEdits takes sessions that were split into turns.
func (s *search) addEdits(matches []*sessionMatch) {
	const bias = 0.65
	var bytes, sessions float32
	for _, match := range matches {
		bytes, sessions = bytes+float32(match.editBytes), sessions+float32(min(1, match.editBytes))
	}
	for _, match := range matches {
		if match.editBytes == 0 {
			continue
		}
		var score float32
		for clause, share := range s.sessionShares {
			var count float32
			for i := range match.messages {
				if r := &match.messages[i]; r.Flags&fulltext.ChangesFile != 0 {
					count += float32(math.Sqrt(float64(r.counts[clause]))) // code repeats its names
				}
			}
			score += share * saturated(count, float32(match.editBytes)*sessions/bytes, bias)
		}
		for i := range match.messages {
			match.messages[i].edits = score
		}
	}
}
