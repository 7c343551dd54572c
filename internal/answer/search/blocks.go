package search

import (
	"cmp"
	"slices"

	"lore/internal/index/fulltext"
)

// Ranking a message needs its record, and records are read a block at a time. In a large history a common
// word is in every block, though only the best sixty sessions are ever ranked. So the blocks are first
// scored by their best message, as far as a byte about each tells, and only the best are read.

// isFiltered says that no cut may come before the filters, or the few that pass them might all be cut.
func (s *search) isFiltered() bool {
	return !s.in.IsEverything() || s.Role != "" || s.Kind != "" || s.touching != nil || s.Without != nil || s.query.dates != nil
}

type scoredBlock struct {
	number int
	score  float32
}

// skipBlocks gives each clause the postings that are worth ranking.
func (s *search) skipBlocks() error {
	s.skipNothing()
	mostBlocks := s.depth.blocks
	if s.index.LastID <= int64(mostBlocks*fulltext.DocsPerBlock) || s.isFiltered() || s.ByDate || s.Limit > s.depth.leading {
		return nil
	}
	blocks, err := s.scoreBlocks()
	if err != nil || len(blocks) <= mostBlocks {
		return err
	}
	s.atLeast = true
	slices.SortFunc(blocks, func(a, b scoredBlock) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.number, a.number))
	})
	blocks = blocks[:mostBlocks]
	slices.SortFunc(blocks, func(a, b scoredBlock) int { return cmp.Compare(a.number, b.number) })
	for _, c := range s.query.clauses {
		c.ranked = within(c.postings, blocks)
	}
	return nil
}

func (s *search) skipNothing() {
	for _, c := range s.query.clauses {
		c.ranked = c.postings
	}
}

func (s *search) hasSkipped() bool {
	return slices.ContainsFunc(s.query.clauses, func(c *clause) bool { return len(c.ranked) < len(c.postings) })
}

// scoreBlocks leaves out those that have nothing of the query.
func (s *search) scoreBlocks() (blocks []scoredBlock, err error) {
	worths := s.worthsByGist()
	rests, rarities := make([][]fulltext.Posting, len(s.query.clauses)), make([]float32, len(s.query.clauses))
	for i, c := range s.query.clauses {
		rests[i], rarities[i] = c.postings, s.scorerOf(c).rarity
	}
	var scores [fulltext.DocsPerBlock]float32
	err = s.index.EachBlock(func(block int, gists *[fulltext.DocsPerBlock]byte) {
		first := uint32(block * fulltext.DocsPerBlock)
		var best float32
		for i, rest := range rests {
			for ; len(rest) > 0 && rest[0].Doc-first < fulltext.DocsPerBlock; rest = rest[1:] {
				at := rest[0].Doc - first
				scores[at] += rarities[i] * worths[gists[at]][min(rest[0].Count, mostCounted)]
				if scores[at] > best {
					best = scores[at]
				}
			}
			rests[i] = rest
		}
		if best > 0 {
			blocks = append(blocks, scoredBlock{block, best})
			clear(scores[:])
		}
	})
	return blocks, err
}

// mostCounted is how many uses of a word in one message are told apart.
const mostCounted = 7

// worthsByGist gives what a word of rarity 1 scores, by a message's gist and how often it has the word.
func (s *search) worthsByGist() *[256][mostCounted + 1]float32 {
	var worths [256][mostCounted + 1]float32
	unit := s.scorerOf(&clause{})
	unit.rarity = 1
	for gist := range worths {
		m := candidate{Doc: fulltext.Gist(gist).Doc()}
		for count := range worths[gist] {
			worths[gist][count] = unit.score(&m, uint32(count))
		}
	}
	return &worths
}

// within returns the postings of some blocks, which are in order.
func within(postings []fulltext.Posting, blocks []scoredBlock) []fulltext.Posting {
	from := func(block int) int {
		at, _ := slices.BinarySearchFunc(postings, uint32(block*fulltext.DocsPerBlock), func(p fulltext.Posting, doc uint32) int { return cmp.Compare(p.Doc, doc) })
		return at
	}
	parts := make([][]fulltext.Posting, len(blocks))
	for i, block := range blocks {
		parts[i] = postings[from(block.number):from(block.number+1)]
	}
	return slices.Concat(parts...)
}

// A slotTable has a number for each document. It takes memory only for the stretches in which one is not 0.
type slotTable []*[slotsPerPage]int32

const slotsPerPage = 128

func newSlotTable(lastDoc int64) slotTable { return make(slotTable, lastDoc/slotsPerPage+1) }

func (t slotTable) get(doc uint32) int32 {
	if page := t[doc/slotsPerPage]; page != nil {
		return page[doc%slotsPerPage]
	}
	return 0
}

func (t slotTable) at(doc uint32) *int32 {
	if t[doc/slotsPerPage] == nil {
		t[doc/slotsPerPage] = new([slotsPerPage]int32)
	}
	return &t[doc/slotsPerPage][doc%slotsPerPage]
}

// inUse yields the slots that are not 0, in order.
func (t slotTable) inUse(yield func(uint32, *int32) bool) {
	for number, page := range t {
		for i := 0; page != nil && i < slotsPerPage; i++ {
			if page[i] != 0 && !yield(uint32(number*slotsPerPage+i), &page[i]) {
				return
			}
		}
	}
}
