package intent

import (
	"strings"
	"sync"
	"unicode/utf8"

	"lore/internal/text/words"
)

// The words that say nothing of a subject. Any other word does, so a message in a language that is
// not here is taken to be about something.

// A class is what a word does in a message to an agent.
type class uint8

const (
	specific class = iota // names a subject
	routine               // names work that every project has
	chore                 // asks to hand in work that is done
	filler
	agreeing
	resuming
	label
)

const (
	agreeingWords = " yes yeah yea yep yup y sure agreed agree approved lgtm absolutely definitely correct exactly 👍 ✅" +
		" sí si sim oui ja jo tak да ano evet kyllä igen vale dale claro genau давай ya iya "
	resumingWords = " continue continuing resume proceed going carry retry" +
		" continúa continua continuar continuez sigue weiter weitermachen prosegui продолжай продолжить дальше devam kontynuuj "
	choreWords   = " commit commits committed push pushed ship amend stage draft "
	routineWords = " pr prs mr pull request branch main master origin parent merge rebase conflict conflicts review reviewer reviewing reviews" +
		" comment comments feedback respond address lint linter linting test tests ci build fail fails failing failed failure failures" +
		" error errors bug bugs issue issues ticket debug change changes code file files unit run update latest open create new" +
		" git github gitlab linear jira problem problems investigate debugging linting "
	fillerWords = " ok okay k alright right fine good great perfect cool nice awesome well thanks thank thx please pls sorry hi hello hey hmm hm oh ah um" +
		" lets let go ahead keep try make sounds sound looks look looking seems like want need needs think take see get got give help start work working way" +
		" discuss talk chat brainstorm together check fix fixes apply implement implementing add use done now first next last rest one ones two three four" +
		" skip option options approach plan step steps suggestion suggestions suggested recommendation thing things stuff bit anything something everything" +
		" shall may might maybe also actually really quickly still few got through back up out off over im id ill ive its thats image" +
		" por favor gracias hola hazlo adelante bitte danke hallo mach das merci bonjour vas obrigado пожалуйста спасибо привет ок хорошо "
)

// Languages without spaces have their short answers listed whole.
const (
	agreeingPhrases = " 是 是的 好 好的 好啊 可以 行 对 对的 同意 没问题 はい ええ うん お願いします おねがいします それで 네 예 응 좋아 좋아요 "
	resumingPhrases = " 继续 请继续 继续吧 繼續 続けて 続けてください 続行 계속 계속해 계속해줘 "
)

func isIn(list, word string) bool { return strings.Contains(list, " "+word+" ") }

var apostrophes = strings.NewReplacer("'", "", "’", "")

// listedWords is made when it is first used, since hooks pay for every package's init.
var listedWords = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for listed, list := range [...]string{routine: routineWords, chore: choreWords, filler: fillerWords, agreeing: agreeingWords, resuming: resumingWords} {
		for word := range strings.FieldsSeq(list) {
			if class(listed) != filler || classes[word] == specific {
				classes[word] = class(listed)
			}
		}
	}
	return classes
})

func classOf(word words.Word) class {
	text := strings.ToLower(word.Text)
	if strings.Contains(text, "'") || strings.Contains(text, "’") {
		text = apostrophes.Replace(text)
	}
	listed, isListed := listedWords()[text]
	switch {
	case word.Unspaced && word.IsTelling():
		return specific
	case listed == agreeing, listed == resuming:
		return listed
	case isLabel(text):
		return label
	case isListed:
		return listed
	case strings.Trim(text, "0123456789") == "":
		return routine
	case !word.IsTelling():
		return filler
	}
	return specific
}

// A tally counts a text's words by their class.
type tally [label + 1]int

func tallyOf(text string) (t tally) {
	pairs := 0
	for field := range strings.FieldsSeq(text) {
		if field[0] >= utf8.RuneSelf && isShortAnswer(field) {
			t[filler]++
			continue
		}
		if isReference(field) {
			t[routine]++
			continue
		}
		for word := range words.Split(field) {
			if class := classOf(word); class == specific && word.Unspaced {
				pairs++
			} else {
				t[class]++
			}
		}
	}
	t[specific] += (pairs + 1) / 2 // the pairs of characters overlap
	return t
}

func isShortAnswer(field string) bool {
	phrase := strings.TrimRight(field, "。！、，!.,")
	return isIn(agreeingPhrases, phrase) || isIn(resumingPhrases, phrase)
}

// isReference reports whether a word only points at a subject: a link, or a ticket such as ABC-12.
func isReference(field string) bool {
	field = strings.Trim(field, ".,:;!?()<>")
	name, number, _ := strings.Cut(field, "-")
	return isURL(field) || strings.HasPrefix(field, "…/") && strings.ContainsAny(field[len(field)-1:], "0123456789") ||
		name != "" && number != "" && strings.Trim(number, "0123456789") == "" && name == strings.ToUpper(name)
}

// A Substance is how much a text says of its subject.
type Substance uint8

// The degrees of substance.
const (
	Empty    Substance = iota // a greeting, "go ahead", "commit this"
	Routine                   // it could be asked in any project: "fix the tests"
	Specific                  // it tells this work from other work
)

// SubstanceOf says how much a line of prose says of its subject.
func SubstanceOf(text string) Substance {
	const leastSpecific = 2
	switch t := tallyOf(text); {
	case t[specific] >= leastSpecific:
		return Specific
	case t[specific] > 0, t[routine] > 0 && t[chore] == 0:
		return Routine
	}
	return Empty
}
