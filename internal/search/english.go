package search

import (
	"strings"

	"lore/internal/words"
)

// stopWords are the function words of English. They are indexed, and dropped only from
// a query that has other words.
const stopWords = ` a about after again all also am an and any are as at be because been before being between both but by
 can could did didnt do does doesnt doing dont during each for from had has have having he her here hers herself him himself his how
 i if in into is isnt it its itself just me more most my myself no nor not of on once only or other our ours own
 same she should so some such than that the their theirs them themselves then there these they this those through to too
 until us very was wasnt we were what when where which while who whom whose why will with would you your yours `

func isStopWord(word words.Word) bool {
	text := strings.ToLower(strings.NewReplacer("n't", "nt", "n’t", "nt").Replace(word.Text))
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "’", "'"), "'")
	return strings.Contains(stopWords, " "+text+" ") || strings.Contains(stopWords, " "+text+"\n")
}

// irregulars are the word families that a stemmer cannot join: asking why it broke
// should find where it is broken. Forms that are other words too (left, bit, saw) are out.
const irregulars = `begin began begun|break broke broken|bring brought|build built|buy bought|catch caught|choose chose chosen|come came|` +
	`draw drew drawn|drive drove driven|eat ate eaten|fall fell fallen|feel felt|fight fought|find found|fly flew flown|` +
	`forget forgot forgotten|freeze froze frozen|get got gotten|give gave given|go went gone|grow grew grown|hang hung|hear heard|` +
	`hide hid hidden|hold held|keep kept|know knew known|lead led|lose lost|make made|mean meant|meet met|pay paid|rebuild rebuilt|` +
	`rewrite rewrote rewritten|override overrode overridden|overwrite overwrote overwritten|run ran|say said|see seen|sell sold|send sent|` +
	`show shown|sing sang sung|sleep slept|speak spoke spoken|spend spent|stand stood|stick stuck|take took taken|teach taught|tell told|` +
	`think thought|throw threw thrown|understand understood|undo undid undone|wake woke woken|win won|write wrote written|` +
	`child children|person people|man men|woman women|mouse mice|index indices|matrix matrices|vertex vertices|analysis analyses`

// irregularForms returns the family of a folded word, if it has one.
func irregularForms(word string) []string {
	if !strings.Contains(irregulars, word) {
		return nil
	}
	for family := range strings.SplitSeq(irregulars, "|") {
		for form := range strings.SplitSeq(family, " ") {
			if form == word {
				return strings.Fields(family)
			}
		}
	}
	return nil
}
