package rules

import (
	"cmp"
	"maps"
	"slices"

	"lore/internal/text/intent"
)

// A group is the sayings that ask for one thing, oldest first.
type group []*saying

// A word is a term as far as telling rules apart goes.
type word struct {
	stem       string
	kind       intent.TermKind
	isRejected bool
}

func wordOf(t intent.Term) word { return word{t.Stem, t.Kind, t.IsRejected} }

// A key is the one or two words that make a directive what it is, such as "test" and "first".
type key [2]word

func (k key) String() string { return k[0].stem + " " + k[1].stem }

// keysOf returns the keys under which a directive may be grouped. Each has a word that says how, so
// that directives are never joined by the chore that they share.
func keysOf(d intent.Directive) (keys []key) {
	const (
		mostBesideOne = 4 // a clause with more other terms is about something else
		mostBesideTwo = 5
	)
	for i, how := range d.Terms {
		if !how.SaysHow {
			continue
		}
		if i > 0 && how.IsField && d.Terms[i-1].IsField {
			keys = append(keys, keyOfPair(wordOf(d.Terms[i-1]), wordOf(how)))
		}
		if len(d.Terms) == 1 || standsAlone(how, d) && len(d.Terms) <= 1+mostBesideOne {
			keys = append(keys, key{wordOf(how)})
		}
		for _, other := range d.Terms {
			if other.Stem != how.Stem && belongTogether(how, other) && len(d.Terms) <= 2+mostBesideTwo {
				keys = append(keys, keyOfPair(wordOf(how), wordOf(other)))
			}
		}
	}
	return keys
}

// standsAlone reports whether a term names the very thing to use or to avoid.
func standsAlone(t intent.Term, d intent.Directive) bool {
	if t.Kind == intent.Practice {
		return t.IsMeans && t == d.Terms[0] && !t.IsRejected
	}
	return t.Kind == intent.Detail && (t.IsRejected || t.IsMeans)
}

// belongTogether keeps "lint before you commit" from being a rule about commits.
func belongTogether(how, other intent.Term) bool {
	return other.IsTopic || other.Kind == intent.Detail && how.Kind != intent.Manner || other.Kind == intent.Detail && other.SaysHow
}

func keyOfPair(a, b word) key {
	if b.stem < a.stem {
		return key{b, a}
	}
	return key{a, b}
}

// groupByWords gives each saying to the key that it shares with the most sessions. One that shares
// none is a group by itself.
func groupByWords(sayings []*saying) (groups []group) {
	byKey := map[key]group{}
	for _, s := range sayings {
		for _, k := range keysOf(s.Directive) {
			if had := byKey[k]; len(had) == 0 || had[len(had)-1] != s {
				byKey[k] = append(had, s)
			}
		}
	}
	type ranked struct {
		key      key
		sessions int
	}
	var shared []ranked
	for k, g := range byKey {
		if sessions := len(g.sessions()); sessions > 1 {
			shared = append(shared, ranked{k, sessions})
		}
	}
	slices.SortFunc(shared, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.sessions, a.sessions), cmp.Compare(a.key.String(), b.key.String()), cmp.Compare(byKey[a.key][0].id, byKey[b.key][0].id))
	})
	home := map[*saying]int{} // a place in groups
	for _, r := range shared {
		free := byKey[r.key].where(func(s *saying) bool { _, isTaken := home[s]; return !isTaken })
		at, isKnown := groupMostlyAmong(byKey[r.key], groups, home)
		if !isKnown && len(free.sessions()) < 2 {
			continue
		}
		if !isKnown {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = groups[at].with(free)
		for _, s := range free {
			home[s] = at
		}
	}
	groups = joinPartsOfOneAct(groups)
	for i, g := range groups {
		groups[i] = g.withoutCopies()
	}
	for _, s := range slices.Backward(sayings) {
		if _, isTaken := home[s]; !isTaken {
			groups = append(groups, group{s})
		}
	}
	return groups
}

// with returns the sayings of both, oldest first.
func (g group) with(other group) group {
	both := slices.Concat(g, other)
	slices.SortStableFunc(both, byTime)
	return both
}

func byTime(a, b *saying) int { return cmp.Compare(a.at, b.at) }

func (g group) where(wants func(*saying) bool) (kept group) {
	for _, s := range g {
		if wants(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// sessions returns their rows, in order of first saying.
func (g group) sessions() []int64 {
	return distinct(g, func(s *saying) int64 { return s.session })
}

func (g group) projects() []string {
	return distinct(g, func(s *saying) string { return s.project })
}

func distinct[T comparable](g group, of func(*saying) T) (values []T) {
	isSeen := map[T]bool{}
	for _, s := range g {
		if value := of(s); !isSeen[value] {
			isSeen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// shares returns for each word the part of the sayings that have it.
func (g group) shares() map[word]float64 {
	counts := map[word]float64{}
	for _, s := range g {
		for _, t := range s.Terms {
			counts[wordOf(t)]++
		}
	}
	for w := range counts {
		counts[w] /= float64(len(g))
	}
	return counts
}

// core returns the words that most of the sayings have.
func (g group) core() []word {
	shares := g.shares()
	return slices.DeleteFunc(slices.Collect(maps.Keys(shares)), func(w word) bool { return shares[w] <= half })
}

// contradict reports whether one clause wants something that the other rejects. A model finds
// "use tabs, not spaces" and its opposite nearly the same.
func contradict(a, b []intent.Term) bool {
	return slices.ContainsFunc(a, func(t intent.Term) bool {
		return slices.ContainsFunc(b, func(other intent.Term) bool { return t.Stem == other.Stem && t.IsRejected != other.IsRejected })
	})
}
