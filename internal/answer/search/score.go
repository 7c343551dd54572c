package search

import (
	"math"

	"lore/internal/index/fulltext"
	"lore/internal/transcript"
)

// A message's score is a weighted sum of the evidence that it answers the query, and a session ranks
// as its best message does. docs/search-quality.md says how the weights were chosen.

// evidence is what speaks for a message. Each figure runs from 0 to about 1. Those of words are shares
// of what the whole query is worth, so that they compare across queries and with meaning.
type evidence struct {
	words     float32 // BM25, times a weight for who said it
	closeness float32 // of the query's words to each other in its text
	nearby    float32 // words that it lacks, in the prose just before and after it
	turn      float32 // BM25 of all the prose from one prompt to the next

	sessionWords  float32 // BM25 of the whole session
	coverage      float32 // the words that the session has anywhere, by their rarity among sessions
	label         float32 // the words in its title and its branch's name
	bestCloseness float32
	edits         float32 // BM25 of all its edits

	similarity       float32 // of its nearest passage
	ownSimilarity    float32 // that, beyond chance, times the weight for who said it
	nearbySimilarity float32
	turnSimilarity   float32
	bestSimilarity   float32 // in the session
	titleSimilarity  float32
	unembedded       float32 // its words again, if it has no vector

	// Long texts and long sessions have something of every query.
	standing       float32 // see [standingOf]
	brevity        float32
	sessionBrevity float32
}

// The weights of the evidence, for a search by words alone and for one with meaning.
var (
	byWords = evidence{
		words: 1.1, closeness: 2.3, nearby: 1.5, turn: 3.3,
		sessionWords: 0.5, coverage: 1.5, label: 2.2, bestCloseness: 2.5, edits: 1.2,
		standing: 1.3, brevity: 1.3, sessionBrevity: 2.2,
	}
	withMeaning = evidence{
		words: 0.3, closeness: 2, nearby: 1.7, turn: 2.5,
		coverage: 1.5, label: 0.9, bestCloseness: 3.2, edits: 1.1,
		similarity: 3.4, ownSimilarity: 2.7, nearbySimilarity: 1.3, turnSimilarity: 2.2, bestSimilarity: 1.9, titleSimilarity: 2.9, unembedded: 0.8,
		standing: 1.7, brevity: 0.6, sessionBrevity: 2.8,
	}
)

func weightsFor(query string, hasMeaning bool) evidence {
	w := byWords
	if hasMeaning {
		w = withMeaning
	}
	// The session that made a change has it in its edits. Those that have its subject word for word
	// have mostly just read the log.
	if describesChange(query) {
		const little = 0.15
		w.edits, w.brevity = 2*w.edits, 2.5*w.brevity
		w.closeness, w.bestCloseness, w.coverage = little*w.closeness, little*w.bestCloseness, little*w.coverage
	}
	return w
}

// Parts are what a hit's score is made of: the sum of the first six, times DateFactor.
type Parts struct {
	Words        float32 `json:"words"`
	Context      float32 `json:"context"`
	WholeSession float32 `json:"session"`
	Meaning      float32 `json:"meaning"`
	Exact        float32 `json:"exact"`
	Form         float32 `json:"form"`
	DateFactor   float32 `json:"date_factor"`

	// Similarity is that of its nearest passage, from about 0 to 1. Without one, Meaning is an estimate.
	Similarity *float32 `json:"similarity"`
}

func (p *Parts) byWords() float32 { return p.Words + p.Context + p.WholeSession }
func (p *Parts) total() float32   { return (p.byWords() + p.Meaning + p.Exact + p.Form) * p.DateFactor }

// weigh sets the parts that come from a message's evidence.
func (s *search) weigh(r *ranked) {
	w, e := &s.weights, &r.evidence
	if s.Mode != Semantic {
		r.Words = w.words*e.words + w.closeness*e.closeness
		r.Context = w.nearby*e.nearby + w.turn*e.turn
		r.WholeSession = w.sessionWords*e.sessionWords + w.coverage*e.coverage + w.label*e.label +
			w.edits*e.edits + w.bestCloseness*e.bestCloseness
	}
	r.Meaning = w.similarity*e.similarity + w.ownSimilarity*e.ownSimilarity + w.nearbySimilarity*e.nearbySimilarity + w.turnSimilarity*e.turnSimilarity +
		w.bestSimilarity*e.bestSimilarity + w.titleSimilarity*e.titleSimilarity + w.unembedded*e.unembedded
	r.Form = w.standing*e.standing + w.brevity*e.brevity + w.sessionBrevity*e.sessionBrevity
}

// BM25's constants.
const (
	saturation = 1.2 // k1
	lengthBias = 0.5 // b
	floor      = 0.5 // what a match is worth however long the message
)

// A scorer scores one clause.
type scorer struct{ rarity, perByte float32 }

func rarityAmong(holders, all int) float32 {
	return float32(math.Log(1 + (float64(all-holders)+0.5)/(float64(holders)+0.5)))
}

func (s *search) scorerOf(c *clause) scorer {
	return scorer{c.weight * rarityAmong(len(c.postings), int(s.index.Docs)), lengthBias * float32(s.index.Docs) / float32(max(1, s.index.Bytes))}
}

func (s scorer) score(m *candidate, count uint32) float32 {
	n := float32(count)
	return s.rarity * weight(&m.Doc) * (floor + n*(saturation+1)/(n+saturation*(1-lengthBias+s.perByte*float32(m.Size))))
}

// saturated is BM25's part for a count in a text of some size, where the usual size is 1.
func saturated(count, size, bias float32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-bias+bias*size))
}

// weight is how much a message's words count. What people said outranks tool noise.
func weight(doc *fulltext.Doc) float32 {
	if isWritten(doc) {
		return writtenWeight
	}
	var w float32
	switch transcript.Type(doc.Type) {
	case transcript.Tool:
		w = 0.2
	case transcript.Thinking, transcript.Task:
		w = 0.5
	case transcript.Report:
		w = 0.56 // as the same words would in the subagent's own thread
	case transcript.Summary:
		w = 0.7
	case transcript.Reply:
		w = 0.8
	case transcript.Title:
		w = 1.2
	default:
		w = 1
	}
	if doc.Flags&fulltext.InSubagent != 0 {
		w *= 0.7
	}
	if isMachines(doc) {
		w *= 0.3
	}
	return w
}

// isMachines reports whether a message is a warm-up, or so long that a program wrote it.
func isMachines(doc *fulltext.Doc) bool {
	return doc.Flags&fulltext.Automatic != 0 || doc.Size == math.MaxUint16 && !isWritten(doc)
}

// standingOf puts what the user said and the agent concluded above what was said on the way.
func standingOf(r *ranked) float32 {
	switch kind := r.kind(); {
	case kind == transcript.Tool, isMachines(&r.Doc), kind == transcript.Reply && !r.isConclusion:
		return 0
	case r.isAside():
		return 0.5
	}
	return 1
}

// isAside reports whether a message is prose that was not said to the user, or by them.
func (c *candidate) isAside() bool {
	kind := c.kind()
	return kind == transcript.Thinking || kind == transcript.Task || kind == transcript.Report || kind == transcript.Summary || c.Flags&fulltext.InSubagent != 0
}

func brevityOf(bytes uint16) float32 {
	const half = 3000
	return half / (half + float32(bytes))
}

// sessionBrevityOf falls evenly each time that a session's prose doubles.
func sessionBrevityOf(bytes int64) float32 {
	const shortest, longest = 2e3, 2e6
	return float32(1 - math.Log(min(longest, max(shortest, float64(bytes)))/shortest)/math.Log(longest/shortest))
}
