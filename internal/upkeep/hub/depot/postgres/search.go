package postgres

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"lore/internal/answer/search"
	"lore/internal/upkeep/hub/depot"
)

// The words are lore's own terms, and not what a dictionary of PostgreSQL's would make of the text. So an
// identifier, a path or a script without spaces is found on the hub as it is here.

func queuePassage(batch *pgx.Batch, shelf int32, in depot.Entry, p depot.Passage) {
	batch.Queue(`WITH added AS (
			INSERT INTO lore.passage (shelf, stream, number, at, first, count, length, agent, words) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9::text::tsvector) RETURNING id)
		INSERT INTO lore.meaning (passage, shelf, stream, number, gist) SELECT id, $1, $2, $3, $10 FROM added WHERE $10 <> ''`,
		shelf, in.Stream, in.Number, p.Time, p.First, p.Count, p.Length, p.Agent, tsvector(p.Terms), p.Gist)
}

func lexeme(term string) string {
	return "'" + strings.ReplaceAll(strings.ReplaceAll(term, `\`, `\\`), "'", "''") + "'"
}

// inTool starts the lexeme of a term that only a passage's tool calls have. They have most of its words, and
// kept apart they neither crowd out the prose nor make its words look common.
const inTool = " "

// tsvector gives a term of the prose a position for each of its first few uses, with the weight A in a prompt
// and otherwise B. The positions themselves mean nothing.
func tsvector(terms []depot.Term) string {
	const mostUses = 4
	var text strings.Builder
	for _, t := range terms {
		if t.Asked+t.Said == 0 {
			text.WriteString(lexeme(inTool+t.Text) + " ")
			continue
		}
		text.WriteString(lexeme(t.Text))
		weights := strings.Repeat("A", min(t.Asked, mostUses)) + strings.Repeat("B", min(t.Said, mostUses))
		before := byte(':')
		for i := range min(len(weights), mostUses) {
			text.Write([]byte{before, byte('1' + i), weights[i]})
			before = ','
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// tsquery finds a clause by the lexemes that have any of some prefixes.
func tsquery(c search.Clause, prefixes ...string) string {
	var spellings []string
	for _, spelling := range c.Spellings {
		var parts []string
		for _, terms := range spelling {
			var lexemes []string
			for _, term := range terms {
				for _, prefix := range prefixes {
					lexemes = append(lexemes, lexeme(prefix+term))
				}
			}
			parts = append(parts, "("+strings.Join(lexemes, " | ")+")")
		}
		spellings = append(spellings, strings.Join(parts, " & "))
	}
	return "(" + strings.Join(spellings, " | ") + ")"
}

// vectorText returns "" for no vector.
func vectorText(vector []float32) string {
	if vector == nil {
		return ""
	}
	numbers := make([]string, len(vector))
	for i, v := range vector {
		numbers[i] = strconv.FormatFloat(float64(v), 'f', 5, 32)
	}
	return "[" + strings.Join(numbers, ",") + "]"
}

func (h *hub) Search(ctx context.Context, q depot.Query) ([]depot.Match, error) {
	var inProse, inTools, required []string
	var weights []float32
	for _, c := range q.Clauses {
		inProse, inTools, weights = append(inProse, tsquery(c, "")), append(inTools, tsquery(c, inTool)), append(weights, c.Weight)
		if c.IsRequired {
			required = append(required, tsquery(c, "", inTool))
		}
	}
	var meaning depot.Meaning
	if q.Meaning != nil {
		meaning = *q.Meaning
	}
	rows, _ := h.conn.Query(ctx, "SELECT "+shelfColumns+", found.stream, found.number, after, first, count, score, share, similarity"+fromShelves+`
		JOIN lore.search($1::text[]::tsquery[], $2::text[]::tsquery[], $3, nullif($4, '')::tsquery, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) found ON found.shelf = shelf.id
		JOIN lore.parcel USING (shelf, stream, number) WHERE person IS NOT NULL ORDER BY score DESC`,
		inProse, inTools, weights, strings.Join(required, " & "), meaning.Model, orNull(vectorText(meaning.Vector)), meaning.Unrelated, meaning.Related,
		q.Projects, q.Person, q.Machine, q.Agent, q.From, q.To, q.Limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m depot.Match, err error) {
		err = row.Scan(append(shelfFields(&m.Shelf), &m.Entry.Stream, &m.Entry.Number, &m.Entry.After, &m.First, &m.Count, &m.Score, &m.Share, &m.Similarity)...)
		return m, err
	})
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (h *hub) Unembedded(ctx context.Context, most int) ([]depot.Gist, error) {
	rows, _ := h.conn.Query(ctx, "SELECT passage, gist FROM lore.meaning WHERE vector IS NULL AND shelf IN (SELECT id FROM lore.shelf WHERE machine = $1) LIMIT $2", h.me.ID, most)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (g depot.Gist, err error) {
		err = row.Scan(&g.Passage, &g.Text)
		return g, err
	})
}

func (h *hub) AddVectors(ctx context.Context, model int64, gists []depot.Gist) error {
	var batch pgx.Batch
	for _, g := range gists {
		batch.Queue("UPDATE lore.meaning SET model = $2, vector = $3, gist = NULL WHERE passage = $1", g.Passage, model, vectorText(g.Vector))
	}
	return h.conn.SendBatch(ctx, &batch).Close()
}
