package vector

import (
	"context"

	"lore/internal/embed"
)

// A scale says where a model's cosines lie. Unrelated texts get about 0 from some models, and
// 0.7 from others, so no threshold on the cosine itself would suit them all.
type scale struct{ unrelated, related float32 }

// paraphrase is the similarity of texts that say one thing in different words.
const paraphrase = 0.5

func (s scale) similarity(cosine float32) float32 {
	const narrowest = 0.02 // a model that tells nothing apart must not divide by zero
	return min(1, paraphrase*(cosine-s.unrelated)/max(s.related-s.unrelated, narrowest))
}

func measureScale(m *embed.Model) (s scale, err error) {
	pairs := [][2]string{
		{"give the field a better name", "Rename this variable and run the linter again."},
		{"discount makes the bill incorrect", "The invoice total is wrong when a coupon applies."},
		{"proofing time for a loaf", "How long should bread dough rise in a cold kitchen?"},
		{"when is the plane to Portugal", "Our flight to Lisbon leaves early on Saturday."},
		{"nothing renders when signing in from an iPad", "The login page shows a blank screen on tablets."},
		{"she learned an instrument as a child", "She has played the cello since she was seven."},
	}
	passages := make([]embed.Passage, len(pairs))
	for i, pair := range pairs {
		passages[i] = m.Whole(pair[1])
	}
	vectors, err := m.Embed(context.Background(), passages, 1, nil)
	if err != nil {
		return s, err
	}
	for i, pair := range pairs {
		query, err := m.Query(pair[0])
		if err != nil {
			return s, err
		}
		for j, vector := range vectors {
			mean, among := &s.unrelated, len(pairs)*(len(pairs)-1)
			if j == i {
				mean, among = &s.related, len(pairs)
			}
			for k := range query {
				*mean += query[k] * vector[k] / float32(among)
			}
		}
	}
	return s, nil
}
