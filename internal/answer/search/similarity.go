package search

import (
	"slices"

	"lore/internal/index/vector"
)

// This file gathers the evidence of meaning.

// chanceSimilarity counts for nothing.
const chanceSimilarity = 0.1

func (s *search) ownSimilarity(m *candidate) float32 {
	match, _ := s.scan.Of(m.id)
	return weight(&m.Doc) * max(0, match.Similarity-chanceSimilarity)
}

func (s *search) addOwnSimilarity(r *ranked) {
	match, hasVector := s.scan.Of(r.id)
	if !hasVector {
		r.unembedded = r.score / weight(&r.Doc) / max(1e-6, s.queryWorth)
		return
	}
	r.Similarity, r.similarity, r.ownSimilarity = &match.Similarity, max(0, match.Similarity), s.ownSimilarity(r.candidate)
	if isMachines(&r.Doc) {
		r.similarity *= weight(&r.Doc)
	}
}

func (s *search) addSimilarities(matches []*sessionMatch) error {
	if s.scan == nil {
		return nil
	}
	for _, match := range matches {
		for i := range match.messages {
			s.addOwnSimilarity(&match.messages[i])
		}
	}
	s.estimateWaiting(matches)
	for _, match := range matches {
		var best float32
		for i := range match.messages {
			best = max(best, match.messages[i].similarity)
		}
		title, err := s.titleSimilarity(match, best)
		if err != nil {
			return err
		}
		for i := range match.messages {
			r := &match.messages[i]
			r.bestSimilarity, r.titleSimilarity, r.nearbySimilarity = best, title, similarityAround(match.messages, i)
		}
	}
	return nil
}

func similarityAround(list []ranked, at int) (most float32) {
	r := &list[at]
	if !r.isSpoken() {
		return 0
	}
	for i := max(0, at-neighbours); i < min(len(list), at+neighbours+1); i++ {
		if other := &list[i]; other != r && other.isSpoken() && other.ownSimilarity > most {
			most = max(most, nearness(r.candidate, other.candidate)*other.ownSimilarity)
		}
	}
	return most
}

// titleSimilarity goes by the session's nearest message if its title has no vector yet. A note is its own title.
func (s *search) titleSimilarity(match *sessionMatch, best float32) (float32, error) {
	const usualShare = 0.6
	if match.isWritten() {
		return best, nil
	}
	title, hasVector, err := s.scan.OfTitle(s.tx, match.title)
	if !hasVector {
		return usualShare * best, err
	}
	return max(0, title.Similarity), err
}

// estimateWaiting gives prose whose vector is yet to come the similarity that goes with its words in
// the best matches that have one. Else the newest history would rank last.
func (s *search) estimateWaiting(matches []*sessionMatch) {
	const bestMatches, usualPerWord = 10, 0.4
	var embedded, waiting []*ranked
	for _, match := range matches {
		for _, r := range match.withWords() {
			if r.Similarity != nil {
				embedded = append(embedded, r)
			} else if vector.IsEmbeddable(r.Doc) {
				waiting = append(waiting, r)
			}
		}
	}
	if len(waiting) == 0 {
		return
	}
	slices.SortFunc(embedded, func(a, b *ranked) int { return bestFirst(a.candidate, b.candidate) })
	perWord, most := float32(usualPerWord), float32(1)
	if len(embedded) > 0 {
		var words, similarity float32
		most = 0
		for _, r := range embedded[:min(len(embedded), bestMatches)] {
			words, similarity, most = words+r.words, similarity+r.similarity, max(most, r.similarity)
		}
		perWord = similarity / words
	}
	for _, r := range waiting {
		r.similarity, r.unembedded = min(most, perWord*r.words), 0
		r.ownSimilarity = weight(&r.Doc) * max(0, r.similarity-chanceSimilarity)
	}
}
