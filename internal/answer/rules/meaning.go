package rules

import (
	"slices"
	"strings"

	"lore/internal/text/intent"
)

// A Model compares texts by meaning, as a vector.Comparer does.
type Model interface {
	// Read must be given a text before Similarity is.
	Read(texts []string) error
	Similarity(a, b string) float32
}

const (
	// mostEmbedded bounds the time that the model takes. It goes to the largest groups, then the newest sayings.
	mostEmbedded = 500

	// mostTermsAlone is how much a saying may name that nothing repeats in words. With more it is a task.
	mostTermsAlone    = 5
	mostUnstatedTerms = 3

	// sameRule is well above a paraphrase's 0.5, since short requests about one chore are all alike.
	sameRule = 0.66

	// sameManner is how alike the words that say how must be, where they are not the same.
	sameManner = 0.45
)

// joinByMeaning joins each group to the larger one that asks for the same in other words. It never
// parts what words have joined, so a mark on a group holds with the model and without it.
func joinByMeaning(groups []group, model Model) ([]group, error) {
	var compared, others []group
	for _, g := range groups {
		if len(compared) < mostEmbedded && g.isWorthComparing() {
			compared = append(compared, g)
		} else {
			others = append(others, g)
		}
	}
	typical := make([]*saying, len(compared))
	var texts []string
	for i, g := range compared {
		typical[i] = g.typical()
		texts = append(texts, typical[i].Text)
	}
	if err := model.Read(texts); err != nil {
		return nil, err
	}
	var joined []group
	var leaders []*saying // of each joined group; comparing only with them keeps a group from drifting
	for i, g := range compared {
		nearest, best := -1, float32(sameRule)
		for j, leader := range leaders {
			similarity := model.Similarity(leader.Text, typical[i].Text)
			if similarity < best {
				continue
			}
			isSame, err := mayBeSame(leader.Directive, typical[i].Directive, model)
			if err != nil {
				return nil, err
			}
			if isSame {
				nearest, best = j, similarity
			}
		}
		if nearest < 0 {
			joined, leaders = append(joined, g), append(leaders, typical[i])
			continue
		}
		joined[nearest] = joined[nearest].with(g)
		leaders[nearest].isJoinedByMeaning, typical[i].isJoinedByMeaning = true, true
	}
	for i, g := range joined {
		joined[i] = g.withoutCopies()
	}
	return append(joined, others...), nil
}

// isWorthComparing leaves out a wish, whose wordings are known already, and what nothing repeats in
// words if it is a mere hint or a task.
func (g group) isWorthComparing() bool {
	s := g[0]
	switch {
	case s.IsWish():
		return false
	case len(g) > 1:
		return true
	case s.Reach == intent.Unstated:
		return !s.IsHint && len(s.Terms) <= mostUnstatedTerms
	}
	return len(s.Terms) <= mostTermsAlone
}

// mayBeSame checks what a model hardly weighs. To it, all requests about one chore are close, and so
// are all that have one form: "lint before you push" and "test before you push".
func mayBeSame(a, b intent.Directive, model Model) (bool, error) {
	if contradict(a.Terms, b.Terms) || !hasTopicOf(a, b) && !hasTopicOf(b, a) {
		return false, nil
	}
	first, second := qualifiers(a), qualifiers(b)
	switch {
	case slices.ContainsFunc(first, func(t intent.Term) bool { return hasStem(second, t.Stem) }):
		return true, nil
	case len(first) == 0 || len(second) == 0: // "don't commit" is not "don't squash commits"
		return !slices.ContainsFunc(slices.Concat(first, second), func(t intent.Term) bool { return t.IsRejected }), nil
	case len(first) == 1 && len(second) == 1 && first[0].Kind == second[0].Kind && !first[0].IsRejected:
		return false, nil // they are alternatives, such as tabs and spaces
	}
	// Few pairs come this far, so their manners are embedded only now.
	manners := []string{spell(first), spell(second)}
	if err := model.Read(manners); err != nil {
		return false, err
	}
	return model.Similarity(manners[0], manners[1]) >= sameManner, nil
}

// hasTopicOf reports whether a directive names the other's topic, if that has one.
func hasTopicOf(d, other intent.Directive) bool {
	if other.Topic() == "" {
		return true
	}
	// What follows "before" is only the occasion.
	named := d.Terms
	if end := slices.IndexFunc(named, func(t intent.Term) bool { return t.Word == "before" || t.Word == "after" }); end >= 0 {
		named = named[:end]
	}
	return hasStem(named, other.Topic())
}

func hasStem(terms []intent.Term, stem string) bool {
	return slices.ContainsFunc(terms, func(t intent.Term) bool { return t.Stem == stem })
}

// qualifiers returns the terms that say how, less the parts of the work.
func qualifiers(d intent.Directive) []intent.Term {
	return slices.DeleteFunc(slices.Clone(d.Terms), func(t intent.Term) bool { return !t.SaysHow || t.Kind == intent.Practice })
}

func spell(terms []intent.Term) string {
	spelled := make([]string, len(terms))
	for i, t := range terms {
		spelled[i] = t.Word
	}
	return strings.Join(spelled, " ")
}
