package graph

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"lore/internal/activity"
	"lore/internal/failure"
	"lore/internal/scope"
	"lore/internal/store"
	"lore/internal/top"
)

// An error is like the one asked about to the degree that it has the same words, rare
// ones counting most. Half of that is judged over its whole output, and half on whether
// one of its lines has the words of the headline asked about.
const leastLikeness = 0.6

// ErrNoWords is returned for an error's text that has nothing to compare.
var ErrNoWords = errors.New("that has only paths, numbers and hashes, which are ignored; give the words of the error too")

// Fixes are the answer to how an error was fixed.
type Fixes struct {
	Scope scope.Description `json:"scope"`
	Fixes top.List[*Fix]    `json:"fixes"`
}

// FindFixes returns the fixes of errors like text, the likest first; with no text, the newest.
func FindFixes(tx *store.Tx, in *scope.Scope, text string, limit top.Limit) (*Fixes, error) {
	var fixes []*Fix
	err := activity.Each(tx, in, func(s *activity.Session) { fixes = append(fixes, resolutions(s)...) })
	if err == nil && strings.TrimSpace(text) != "" {
		fixes, err = keepAlike(tx, fixes, text)
	}
	if err != nil {
		return nil, err
	}
	list := top.Of(fixes, limit.Or(5), func(a, b *Fix) int { return cmp.Or(cmp.Compare(b.Likeness, a.Likeness), newestFix(a, b)) })
	return &Fixes{in.Describe(), list}, describeFixes(tx, list.Items)
}

func distinctWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(failure.Words(text))))
}

func keepAlike(tx *store.Tx, fixes []*Fix, text string) ([]*Fix, error) {
	all, headline := distinctWords(text), distinctWords(failure.Headline(text))
	if len(all) == 0 {
		return nil, ErrNoWords
	}
	if len(headline) == 0 {
		headline = all
	}
	const mostWords = 200 // of a pasted log, beside its headline
	all = slices.Compact(slices.Sorted(slices.Values(slices.Concat(headline, all[:min(len(all), mostWords)]))))

	// Splitting every output into words would take too long, so substrings pick the few.
	outputs, holders := map[*Fix]string{}, map[string]int{}
	for _, fix := range fixes {
		failed, err := fix.failed.Text(tx)
		if err != nil {
			return nil, err
		}
		lower := strings.ToLower(failed.Output)
		for _, word := range all {
			if strings.Contains(lower, word) {
				holders[word]++
			}
		}
		if missing := slices.DeleteFunc(slices.Clone(headline), func(word string) bool { return strings.Contains(lower, word) }); 2*len(missing) <= len(headline) {
			outputs[fix] = failed.Output
		}
	}
	share := func(wanted []string, has map[string]bool) float64 {
		var found, whole float64
		for _, word := range wanted {
			// A word that no error has is no more telling than one that a single error has.
			rarity := math.Log(2 + float64(len(fixes))/float64(max(1, holders[word])))
			if whole += rarity; has[word] {
				found += rarity
			}
		}
		return found / whole
	}
	var alike []*Fix
	for fix, output := range outputs {
		inOutput, bestLine := map[string]bool{}, 0.0
		for line := range strings.Lines(output) {
			inLine := map[string]bool{}
			for _, word := range failure.Words(line) {
				inLine[word], inOutput[word] = true, true
			}
			bestLine = max(bestLine, share(headline, inLine))
		}
		if fix.Likeness = math.Round(50*(bestLine+share(all, inOutput))) / 100; fix.Likeness >= leastLikeness {
			alike = append(alike, fix)
		}
	}
	return alike, nil
}
