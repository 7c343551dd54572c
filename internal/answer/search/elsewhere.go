package search

import "time"

// A Parsed is a query as lore understands it, for a search that is ranked somewhere else.
type Parsed struct {
	query  query
	marker *marker
}

// Parse reads a query.
func Parse(text string) *Parsed {
	p := &Parsed{query: parseQuery(text, time.UTC)}
	p.marker = newMarker(&p.query)
	return p
}

// A Clause is one thing looked for. A text has it if it has all of any one spelling: a term from each of
// that spelling's parts.
type Clause struct {
	Spellings  [][][]string
	Weight     float32
	IsRequired bool
}

// Clauses returns those of the query. A phrase is only its words.
func (p *Parsed) Clauses() (clauses []Clause) {
	for _, c := range p.query.clauses {
		var parts [][]string
		for _, part := range c.parts {
			parts = append(parts, part.terms)
		}
		clause := Clause{Spellings: [][][]string{parts}, Weight: c.weight, IsRequired: c.required}
		if c.joined != "" {
			clause.Spellings = append(clause.Spellings, [][]string{{c.joined}})
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

// Excerpt returns the stretch of a text that has the most of the query, and a weight for how much that is.
func (p *Parsed) Excerpt(text string) (_ string, highlights []Span, weight float32) {
	best := p.marker.excerpt(text)
	return best.text, best.spans, best.weight
}
