package fixes

import (
	"errors"
	"math"
	"slices"
	"strings"

	"lore/internal/store"
	"lore/internal/text/failure"
)

// An old error is like the one asked about to the degree that it has that one's words, rare ones
// counting most. Only an error counts, and not the log around it, which may have any word.
const leastLikeness = 0.72

// A linter's finding is also like one that says the same of other names. It then has at least this share
// of the words, and this many in a row.
const leastShare, leastInARow = 0.35, 5

// ErrNoWords is returned for an error's text that has nothing to compare.
var ErrNoWords = errors.New("that has only paths, numbers and hashes, which are ignored; give the words of the error too")

// A question is the errors asked about. A pasted log may have several.
type question struct {
	errors [][]string // the words of each, in order
	files  []string   // that they are about, as a missing one is
	rarity map[string]float64
}

func newQuestion(text string) (*question, error) {
	const mostErrors, mostWords = 5, 40
	q := &question{rarity: map[string]float64{}}
	add := func(headline string) {
		words := failure.Words(headline)
		if len(words) > 0 && len(q.errors) < mostErrors {
			q.errors = append(q.errors, words[:min(len(words), mostWords)])
		}
	}
	for _, problem := range failure.OfOneKind(text) {
		add(problem.Headline)
		q.files = append(q.files, failure.FilesAbout(problem.Headline)...)
	}
	if len(q.errors) == 0 {
		add(text)
	}
	if len(q.errors) == 0 {
		return nil, ErrNoWords
	}
	return q, nil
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

// mayBeIn rules most outputs out by substrings, which is far quicker than finding their errors.
func (q *question) mayBeIn(lowerOutput string) bool {
	return slices.ContainsFunc(q.errors, func(wanted []string) bool {
		return q.share(wanted, func(word string) bool { return strings.Contains(lowerOutput, word) }) >= leastShare
	})
}

func (q *question) likeness(old failure.Error) (best float64) {
	words := failure.Words(old.Headline + "\n" + old.Test)
	namesFile := slices.ContainsFunc(q.files, func(file string) bool { return strings.Contains(old.Headline, file) })
	for _, wanted := range q.errors {
		const goodPart = 3
		inARow, isGoodPart := longestRun(wanted, words), len(words) <= goodPart*len(wanted)
		share := q.share(wanted, func(word string) bool { return slices.Contains(words, word) })
		switch {
		// A long error may happen to have the words, or quote a common one about another file.
		case !isGoodPart && inARow < min(2, len(wanted)):
		case len(q.files) > 0 && !namesFile && 2*len(words) > goodPart*len(wanted):
		case old.Grade == failure.Diagnostic && inARow >= leastInARow && share >= leastShare:
			best = max(best, share, leastLikeness)
		default:
			best = max(best, share)
		}
	}
	return math.Round(100*best) / 100
}

// longestRun returns how many words in a row two texts share at most.
func longestRun(a, b []string) (longest int) {
	for i := range a {
		for j := range b {
			n := 0
			for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
				n++
			}
			longest = max(longest, n)
		}
	}
	return longest
}

// keepAlike returns the fixes whose output has an error like one in text, each as a fix of that error.
func keepAlike(tx *store.Tx, fixes []*Fix, text string) ([]*Fix, error) {
	q, err := newQuestion(text)
	if err != nil {
		return nil, err
	}
	const batch = 16
	outputs, err := store.Map(tx, fixes, batch, func(tx *store.Tx, fix *Fix) (output, error) {
		failed, err := fix.failed.Text(tx)
		return output{failed.Output, strings.ToLower(failed.Output)}, err
	})
	if err != nil {
		return nil, err
	}
	lowers := make([]string, len(outputs))
	for i := range outputs {
		lowers[i] = outputs[i].lower
	}
	q.weigh(lowers)
	errorsOf, err := store.Map(tx, outputs, batch, func(_ *store.Tx, o output) ([]failure.Error, error) {
		if !q.mayBeIn(o.lower) {
			return nil, nil
		}
		return errorsIn(o.text), nil
	})
	if err != nil {
		return nil, err
	}
	for i, fix := range fixes {
		for _, old := range errorsOf[i] {
			if likeness := q.likeness(old); likeness > fix.Likeness {
				fix.Likeness, fix.asked, fix.signature = likeness, &old, old.Signature()
			}
		}
	}
	return slices.DeleteFunc(fixes, func(fix *Fix) bool { return fix.Likeness < leastLikeness }), nil
}

// errorsIn returns a failure's headline, and the others of its kind that were cured with it. What a
// passing test logged beside a failed one is not among them.
func errorsIn(output string) []failure.Error {
	first := failure.Find(output)
	others := slices.DeleteFunc(failure.All(output), func(other failure.Error) bool { return first.Grade.IsOfTheCode() && !other.Grade.IsOfTheCode() })
	return append([]failure.Error{first}, others...)
}

func (q *question) weigh(outputs []string) {
	for _, word := range slices.Concat(q.errors...) {
		holders := 0
		for _, output := range outputs {
			if strings.Contains(output, word) {
				holders++
			}
		}
		// A word that no error has is no more telling than one that a single error has.
		q.rarity[word] = math.Log(2 + float64(len(outputs))/float64(max(1, holders)))
	}
}

// An output is that of a run that failed.
type output struct{ text, lower string }
