package depot

import (
	"context"

	"lore/internal/answer/search"
)

// A Searcher is a depot that can rank what it holds, for a member who has not pulled it.
type Searcher interface {
	Depot

	// Search returns the best passage of each of the best streams, best first.
	Search(ctx context.Context, query Query) ([]Match, error)

	// Unembedded returns some of the machine's own passages that have a gist and no vector yet.
	Unembedded(ctx context.Context, most int) ([]Gist, error)

	// AddVectors stores the vectors that a model gave those.
	AddVectors(ctx context.Context, model int64, gists []Gist) error
}

// VectorSize is the length of the vectors that a searcher takes.
const VectorSize = 384

// A Passage is a run of a parcel's messages, or one of its notes, as it is searched.
type Passage struct {
	First, Count int // among those of the parcel
	Agent        string
	Time         int64
	Terms        []Term
	Length       int    // of its prose, in words
	Gist         string // the prose that stands for its meaning, if it has any
}

// A Term is a term of internal/text/words, and how often a passage's prompts and its other prose have it.
// With neither, it is in a tool call.
type Term struct {
	Text        string
	Asked, Said int
}

// A Gist is that of a stored passage.
type Gist struct {
	Passage int64
	Text    string
	Vector  []float32
}

// A Query is what to search for, and where. Its empty fields cover everything.
type Query struct {
	Clauses []search.Clause
	Meaning *Meaning

	Projects        []string // their keys
	Person, Machine string
	Agent           string
	From, To        int64 // in Unix milliseconds; To is excluded
	Limit           int
}

// A Meaning is the vector of a query, with its model's cosines for unrelated texts and for paraphrases.
type Meaning struct {
	Model              int64
	Vector             []float32
	Unrelated, Related float32
}

// A Match is a passage that was found.
type Match struct {
	Shelf        Shelf
	Entry        Entry
	First, Count int
	Score        float64
	Share        float64 // of the query that it has, by the rarity of each clause
	Similarity   float64 // in meaning, on the scale of a search here; 0 if not known
}
