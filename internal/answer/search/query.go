package search

import (
	"slices"
	"strings"
	"time"

	"lore/internal/index/fulltext"
	"lore/internal/text/words"
)

// A query is what was typed, understood.
type query struct {
	clauses []*clause

	// phrases must be in a hit, word for word.
	phrases []string

	// literals are pieces whose punctuation or order the index cannot see, such as
	// error-401. A hit that has one exactly as typed ranks higher.
	literals []string

	dates []dateSpan

	// language is what the query's own words tell of its language.
	language words.Guess
}

// A clause is one thing looked for: a document matches if it has a term of each part.
type clause struct {
	typed    string
	parts    []part
	joined   string // or if it has this term: web-socket finds websocket
	weight   float32
	required bool
	isStop   bool
	isPlain  bool // one word, and no flag or acronym
	isEcho   bool // a looser form of the clause before it
	isBonus  bool // the clauses before it, with the grammar between them; it is not missed

	postings []fulltext.Posting
	ranked   []fulltext.Posting // those of them that are not in skipped blocks
}

// A part is a word, and the terms that count as it.
type part struct {
	word  string // folded
	terms []string
}

// longestLiteral is in words. A longer query is a question, and nobody said it.
const longestLiteral = 6

// looseWeight is that of an identifier's parts, found apart, beside the identifier itself.
const looseWeight = 0.4

func parseQuery(text string, zone *time.Location) query {
	text = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(strings.ToValidUTF8(text, " "))
	q := query{dates: namedDates(text, zone), language: words.GuessLanguage(text)}
	pieces := strings.Split(text, `"`)
	for i, piece := range pieces {
		if isQuoted := i%2 == 1 && i < len(pieces)-1; isQuoted && q.addPhrase(piece) {
			continue
		}
		for chunk := range strings.FieldsSeq(piece) {
			q.addChunk(words.WithoutElision(chunk))
		}
	}
	q.dropStopWords(q.language.Others)
	q.dropAsking(text)
	switch chunks := strings.Fields(strings.ReplaceAll(text, `"`, " ")); {
	case len(q.clauses) == 0:
		if len(pieces) > 2 && len(chunks) > 0 {
			text = strings.Join(chunks, " ")
		}
		q.literals = []string{strings.TrimSpace(text)}
	case len(chunks) > 1 && len(chunks) <= longestLiteral && len(q.phrases) == 0:
		q.addLiteral(strings.Join(chunks, " "))
	}
	return q
}

// dropStopWords drops the clauses that are only grammar, in any query or in these languages,
// unless the query has nothing else.
func (q *query) dropStopWords(languages []*words.Language) {
	isStop := func(c *clause) bool {
		return c.isStop || c.isPlain && slices.ContainsFunc(languages, func(l *words.Language) bool { return l.IsStop(c.typed) })
	}
	if slices.ContainsFunc(q.clauses, func(c *clause) bool { return !isStop(c) }) {
		q.clauses = slices.DeleteFunc(q.clauses, isStop)
	}
}

func (q *query) addPhrase(text string) bool {
	c := &clause{typed: text, weight: 1, required: true}
	for _, group := range groupWords(text) {
		for _, word := range group {
			c.parts = append(c.parts, part{terms: []string{word.Term()}})
		}
	}
	if len(c.parts) == 0 {
		return false
	}
	q.clauses = append(q.clauses, c)
	q.phrases = append(q.phrases, phraseForm(text))
	q.addLiteral(text)
	return true
}

// addChunk adds a run of text that has no space in it.
func (q *query) addChunk(chunk string) {
	for _, group := range groupWords(chunk) {
		typed := chunk[group[0].Start:group[len(group)-1].End]
		switch {
		case group[0].Unspaced:
			q.addUnspaced(typed)
		case len(group) == 1:
			q.addWord(group[0], strings.HasPrefix(chunk, "-"))
			if before := chunk[:group[0].Start]; strings.ContainsAny(before, "-.$@#/") {
				q.addLiteral(strings.TrimLeft(before, "([{'`") + typed)
			}
		default:
			q.addCompound(typed, group)
		}
	}
}

// groupWords splits text into runs of spaced words, and runs of a script without
// spaces. Of the latter it keeps the pairs, or the character if there is only one.
func groupWords(text string) (groups [][]words.Word) {
	for word := range words.Split(text) {
		if word.Term() == "" {
			continue
		}
		last := len(groups) - 1
		if last < 0 || groups[last][0].Unspaced != word.Unspaced || word.Unspaced && word.Start > groups[last][len(groups[last])-1].End {
			groups = append(groups, []words.Word{word})
		} else {
			groups[last] = append(groups[last], word)
		}
	}
	for i, group := range groups {
		if group[0].Unspaced && len(group) > 1 {
			// The order is: character, pair, character, pair, character.
			groups[i] = nil
			for j := 1; j < len(group); j += 2 {
				groups[i] = append(groups[i], group[j])
			}
		}
	}
	return groups
}

func wordPart(word words.Word) part {
	folded := words.Fold(word.Text)
	p := part{word: folded, terms: []string{word.Term()}}
	for _, form := range irregularForms(folded) {
		if term := (words.Word{Text: form}).Term(); !slices.Contains(p.terms, term) {
			p.terms = append(p.terms, term)
		}
	}
	return p
}

func (q *query) addWord(word words.Word, isFlag bool) {
	isAcronym := len(word.Text) > 1 && word.Text == strings.ToUpper(word.Text) && word.Text != strings.ToLower(word.Text)
	isPlain := !isFlag && !isAcronym
	isStop := isPlain && (word.IsStop() || word.IsStopInItsScript())
	q.add(&clause{typed: word.Text, parts: []part{wordPart(word)}, weight: 1, isPlain: isPlain, isStop: isStop})
	if terms := word.Terms(nil); len(terms) > 2 {
		loose := &clause{typed: word.Text, weight: looseWeight, isEcho: true}
		for _, term := range terms[1:] {
			loose.parts = append(loose.parts, part{terms: []string{term}})
		}
		q.add(loose)
	}
}

// addCompound adds words joined by punctuation, as in a path or error-401.
func (q *query) addCompound(typed string, group []words.Word) {
	c := &clause{typed: typed, weight: 1}
	var joined strings.Builder
	for _, word := range group {
		c.parts = append(c.parts, wordPart(word))
		joined.WriteString(word.Text)
	}
	if first := &c.parts[0]; len(first.word) > 1 && strings.TrimRight(first.word, "0123456789") == "v" {
		first.terms = slices.Insert(first.terms, 0, first.word[1:]) // v1.2 finds 1.2
	}
	c.joined = words.Word{Text: joined.String()}.Term()
	q.add(c)
	q.addLiteral(typed)
}

func (q *query) add(c *clause) {
	same := func(other *clause) bool {
		return !other.required && other.isStop == c.isStop &&
			slices.EqualFunc(other.parts, c.parts, func(a, b part) bool { return a.terms[0] == b.terms[0] })
	}
	if !slices.ContainsFunc(q.clauses, same) {
		q.clauses = append(q.clauses, c)
	}
}

func (q *query) addLiteral(text string) {
	const most = 16
	text = strings.ToLower(strings.TrimSpace(text))
	if len(q.literals) < most && !slices.Contains(q.literals, text) {
		q.literals = append(q.literals, text)
	}
}

// typedClauses counts those that are no echo of another.
func (q *query) typedClauses() (n int) {
	for _, c := range q.clauses {
		if !c.isEcho {
			n++
		}
	}
	return n
}
