package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"lore/internal/text/words"
)

// An excerpt is about this many bytes.
const (
	shortExcerpt = 240
	longExcerpt  = 800
)

// A Span is a highlighted range of an excerpt, in bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type excerpt struct {
	text   string
	spans  []Span
	weight float32
}

// A mark is a match in a text. Marks of one pattern share a number.
type mark struct {
	Span
	pattern int
}

// A marker finds a query's matches in text.
type marker struct {
	patterns map[string]int // by term
	initials [256]bool      // of those terms
	literals []string
	weights  []float32      // by pattern
	clauses  map[int]int    // by pattern, unless it is a literal
	seen     map[string]int // by word as written: its pattern, or -1
	length   int            // of an excerpt
}

func newMarker(q *query) *marker {
	m := &marker{patterns: map[string]int{}, literals: q.literals, seen: map[string]int{}, clauses: map[int]int{}, length: shortExcerpt}
	for range q.literals {
		m.weights = append(m.weights, 2)
	}
	for i, c := range q.clauses {
		for _, p := range append(slices.Clip(c.parts), part{terms: []string{c.joined}}) {
			for _, term := range p.terms {
				if _, known := m.patterns[term]; !known && term != "" {
					m.patterns[term], m.initials[term[0]] = len(m.weights), true
				}
			}
			m.clauses[len(m.weights)] = i
			m.weights = append(m.weights, c.weight/float32(len(c.parts)+1)+1/float32(len(c.postings)+1))
		}
	}
	return m
}

func (m *marker) patternOf(word words.Word) int {
	// Most words are plain, and start with the wrong letter: those need no stemming.
	if !m.initials[word.Text[0]] && !strings.ContainsFunc(word.Text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return -1
	}
	pattern, known := m.seen[word.Text]
	if !known {
		pattern = -1
		for _, term := range word.Terms(nil) {
			if found, ok := m.patterns[term]; ok {
				pattern = found
				break
			}
		}
		m.seen[word.Text] = pattern
	}
	return pattern
}

func (m *marker) marks(text string) (marks []mark) {
	const enough = 2000
	for word := range words.Split(text) {
		if pattern := m.patternOf(word); pattern >= 0 {
			marks = append(marks, mark{Span{word.Start, word.End}, pattern})
			if len(marks) == enough {
				break
			}
		}
	}
	if len(m.literals) == 0 {
		return marks
	}
	// Where lower-casing changes lengths its offsets would be wrong; the words will do.
	if lower := strings.ToLower(text); len(lower) == len(text) {
		for pattern, literal := range m.literals {
			for from, n := 0, 0; n < enough; n++ {
				i := strings.Index(lower[from:], literal)
				if i < 0 {
					break
				}
				start := from + i
				from = start + len(literal)
				if utf8.ValidString(text[start:from]) {
					marks = append(marks, mark{Span{start, from}, pattern})
				}
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.Start, b.Start) })
	return marks
}

// excerptOf looks within the nearest passage, where meaning counted for more than words.
func (s *search) excerptOf(r ranked, text string, m *marker) excerpt {
	if s.scan != nil && r.Meaning > r.Words && r.Exact == 0 {
		if match, ok := s.scan.Of(r.id); ok && int(match.Start) < len(text) {
			const passageLength = 600
			start := len(oneLine(text[:match.Start]))
			return m.excerptWithin(text, Span{start, start + max(passageLength, m.length)})
		}
	}
	return m.excerpt(text)
}

// oneLine makes no list of the words, which for a huge message is several times its size.
func oneLine(text string) string {
	var line strings.Builder
	line.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}

// excerpt cuts out, as one line, the stretch of text that has the most of the query.
func (m *marker) excerpt(text string) excerpt { return m.excerptWithin(text, Span{0, len(text)}) }

// excerptWithin takes a range of the text as one line.
func (m *marker) excerptWithin(text string, within Span) excerpt {
	text = oneLine(text)
	lead := m.length / 4 // before the first match
	marks := slices.DeleteFunc(m.marks(text), func(found mark) bool { return found.Start < within.Start || found.Start >= within.End })
	best, anchor := excerpt{spans: []Span{}}, Span{Start: within.Start + lead}
	counted := make([]int, len(m.weights))
	for i, first := range marks {
		var weight float32
		for _, next := range marks[i:] {
			if next.Start > first.Start+m.length-lead {
				break
			}
			if counted[next.pattern] != i+1 {
				counted[next.pattern], weight = i+1, weight+m.weights[next.pattern]
			}
		}
		if weight > best.weight {
			best.weight, anchor = weight, first.Span
		}
	}
	start := max(0, min(anchor.Start-lead, len(text)-m.length))
	if m.length == longExcerpt && start < 2*lead { // a message often opens with its point
		start = 0
	}
	start, end := boundary(text, start, -1), boundary(text, min(len(text), start+m.length), 1)
	prefix, suffix := "", ""
	if start > 0 {
		prefix = "…"
	}
	if end < len(text) {
		suffix = "…"
	}
	best.text = prefix + text[start:end] + suffix
	for _, found := range marks {
		if found.Start < start || found.Start >= end {
			continue
		}
		span := Span{found.Start - start + len(prefix), min(found.End, end) - start + len(prefix)}
		if last := len(best.spans) - 1; last >= 0 && (span.Start <= best.spans[last].End || best.text[best.spans[last].End:span.Start] == " ") {
			best.spans[last].End = max(best.spans[last].End, span.End)
		} else {
			best.spans = append(best.spans, span)
		}
	}
	return best
}

// boundary moves at in a direction to the edge of its word, if that is near, and else
// to the edge of its character.
func boundary(text string, at, direction int) int {
	const near = 20
	for i := at; i >= 0 && i <= len(text) && (i-at)*direction <= near; i += direction {
		if i == 0 || i == len(text) || direction > 0 && text[i] == ' ' || direction < 0 && text[i-1] == ' ' {
			return i
		}
	}
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at += direction
	}
	return at
}
