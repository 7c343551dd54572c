package graph

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"lore/internal/answer/top"
	"lore/internal/index/activity"
	"lore/internal/index/scope"
	"lore/internal/store"
	"lore/internal/text/failure"
)

// An error is like the one asked about to the degree that it has the same words, rare
// ones counting most. Half of that is judged over its whole output, and half on whether
// one of its lines has the words of the headline asked about.
const leastLikeness = 0.6

// ErrNoWords is returned for an error's text that has nothing to compare.
var ErrNoWords = errors.New("that has only paths, numbers and hashes, which are ignored; give the words of the error too")

// Fixes are the answer to how an error was fixed.
type Fixes struct {
	Scope   scope.Description `json:"scope"`
	Fixes   []*Fix            `json:"fixes"`
	LeftOut int               `json:"left_out"`
}

// FindFixes returns the fixes of errors like text, the likest first; with no text, the newest.
func FindFixes(tx *store.Tx, in *scope.Scope, text string, limit top.Limit) (*Fixes, error) {
	repos, err := loadRepositories(tx)
	if err != nil {
		return nil, err
	}
	var fixes []*Fix
	err = activity.Each(tx, in, func(s *activity.Session) { fixes = append(fixes, repos.resolutions(s)...) })
	if err == nil && strings.TrimSpace(text) != "" {
		fixes, err = keepAlike(tx, fixes, text)
	}
	if err != nil {
		return nil, err
	}
	list := top.Of(fixes, limit.Or(5), func(a, b *Fix) int { return cmp.Or(cmp.Compare(b.Likeness, a.Likeness), newestFix(a, b)) })
	return &Fixes{in.Describe(), list.Items, list.LeftOut}, describeFixes(tx, list.Items)
}

func distinctWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(failure.Words(text))))
}

// A question is the error asked about.
type question struct {
	words, headline []string
	rarity          map[string]float64
}

func newQuestion(text string) (*question, error) {
	all, headline := distinctWords(text), distinctWords(failure.Headline(text))
	if len(all) == 0 {
		return nil, ErrNoWords
	}
	const mostWords = 100 // of a pasted log, beside its headline
	all = all[:min(len(all), mostWords)]
	if len(headline) == 0 {
		headline = all
	}
	return &question{slices.Compact(slices.Sorted(slices.Values(slices.Concat(headline, all)))), headline, map[string]float64{}}, nil
}

// share returns how much of wanted there is, by rarity.
func (q *question) share(wanted []string, has func(word string) bool) float64 {
	var found, whole float64
	for _, word := range wanted {
		whole += q.rarity[word]
		if has(word) {
			found += q.rarity[word]
		}
	}
	return found / whole
}

func within(text string) func(string) bool {
	return func(word string) bool { return strings.Contains(text, word) }
}

// likeness splits into words only what substrings, which are far quicker, cannot rule out.
func (q *question) likeness(output, lower string) float64 {
	whole := q.share(q.words, within(lower))
	if (whole+q.share(q.headline, within(lower)))/2 < leastLikeness {
		return 0
	}
	among := func(words []string) func(string) bool {
		return func(word string) bool { return slices.Contains(words, word) }
	}
	bestLine := 0.0
	for line := range strings.Lines(output) {
		if q.share(q.headline, within(strings.ToLower(line))) > bestLine {
			bestLine = max(bestLine, q.share(q.headline, among(failure.Words(line))))
		}
	}
	if (whole+bestLine)/2 < leastLikeness {
		return 0
	}
	return math.Round(50*(bestLine+q.share(q.words, among(failure.Words(output))))) / 100
}

func keepAlike(tx *store.Tx, fixes []*Fix, text string) ([]*Fix, error) {
	q, err := newQuestion(text)
	if err != nil {
		return nil, err
	}
	outputs, lowers := make([]string, len(fixes)), make([]string, len(fixes))
	for i, fix := range fixes {
		failed, err := fix.failed.Text(tx)
		if err != nil {
			return nil, err
		}
		outputs[i], lowers[i] = failed.Output, strings.ToLower(failed.Output)
	}
	for _, word := range q.words {
		holders := 0
		for _, lower := range lowers {
			if strings.Contains(lower, word) {
				holders++
			}
		}
		// A word that no error has is no more telling than one that a single error has.
		q.rarity[word] = math.Log(2 + float64(len(fixes))/float64(max(1, holders)))
	}
	for i, fix := range fixes {
		fix.Likeness = q.likeness(outputs[i], lowers[i])
	}
	return slices.DeleteFunc(fixes, func(fix *Fix) bool { return fix.Likeness < leastLikeness }), nil
}
