package intent

import (
	"slices"
	"strings"
)

// Objects reports whether the user, in words that they typed, turns down what was just done.
func Objects(text string) bool {
	const opening = 4 // an objection leads
	sentences := Typed(text)
	sentences = sentences[:min(len(sentences), opening)]
	said := plain(strings.Join(sentences, "\n"))
	if has(said, "dont revert|do not revert|dont undo|do not undo|no need to revert|no need to undo|temporary|for testing") ||
		opensWith(said, "great|perfect|excellent|nice|thanks|thank you|no problem|no worries|no rush|no idea|no clue|no preference|no error|no errors|no more|no luck yet|dont know|dont worry") {
		return false
	}
	return refuses(said) || asksToUndo(said) || slices.ContainsFunc(sentences, findsFault) || objectsUnspaced(sentences)
}

func refuses(said string) bool {
	return opensWith(said, "no ,|no .|no no|no dont|no thats|no not|no i|no we|no lets|no the|no it|no use|nope|nah|wrong|stop|dont|do not|please dont|please do not|"+
		"not that|not like that|wait , no|actually , no|actually no|nein|non ,|non .|não ,|нет|nee ,") ||
		has(said, ". lets not|, lets not|no lets not")
}

// asksToUndo wants the verb to have an object that points back, since a program may have an undo of its own.
func asksToUndo(said string) bool {
	for _, verb := range []string{"revert", "undo", "roll back", "rollback"} {
		_, rest, found := strings.Cut(said, " "+verb+" ")
		if found && (opensWith(said, verb) || opensWith(" . "+rest, ".|,|that|this|it|the|your|those|these|them|to|all|everything|back|what|please")) {
			return true
		}
	}
	return has(said, "roll it back|roll that back|put it back|put that back|change it back|back that out|scrap that|scratch that|"+
		"restore the original|restore the old|restore the previous|back to the original|back to the old|back to the previous|back to how|back to the way|back to what|"+
		"rückgängig|revierte|deshaz|reverta|desfaça|annule|annulla|откати|верни")
}

func findsFault(sentence string) bool {
	said := plain(sentence)
	if isQuestion(sentence) {
		return has(said, "are you sure")
	}
	return has(said, "i preferred|was better before|didnt ask|did not ask|thats wrong|that is wrong|this is wrong|the wrong|thats not|that is not|not what i|"+
		"youre wrong|you are wrong|not correct|i meant|i told you|i said|dont like|do not like|not sure i like|i dont want|i do not want|we dont want|we do not want|"+
		"made it worse|is worse") || ReportsFailure(sentence)
}

// ReportsFailure reports whether the user says that something does not work. That need not be what was just done.
func ReportsFailure(text string) bool {
	said := plain(text)
	return has(said, "didnt work|did not work|doesnt work|does not work|not working|never worked|never actually worked|never really worked|"+
		"still broken|still fails|still failing|you broke|that broke|this broke|it broke|that breaks") ||
		has(said, "now") && has(said, "crashes|hangs|is broken|wont start|freezes")
}

func objectsUnspaced(sentences []string) bool {
	return len(sentences) > 0 && (hasAnyPrefix(sentences[0], "不对", "不要", "不是这", "不行", "違う", "違います", "いや、", "아니") ||
		slices.ContainsFunc([]string{"改回", "元に戻して", "되돌려"}, func(mark string) bool { return strings.Contains(sentences[0], mark) }))
}

// Concedes reports whether an agent's reply opens by granting that the user is right.
func Concedes(reply string) bool {
	const opening = 200
	return has(plain(reply[:min(len(reply), opening)]), "youre right|you are right|youre absolutely right|you are absolutely right|good point|fair point|good call|"+
		"my mistake|my bad|i apologize|apologies|tienes razón|du hast recht|tu as raison|vous avez raison|você tem razão|ты прав|вы правы") ||
		hasAnyPrefix(reply, "你说得对", "您说得对", "おっしゃる通り")
}

// Constrains reports whether a sentence of the user's says how things must or must not be done,
// or puts a fact right.
func Constrains(sentence string) bool {
	sentence = withoutBullet(sentence)
	said := plain(sentence)
	if isQuestion(sentence) || has(said, "never mind|i dont know|i dont understand|i dont think|i dont see|i dont get|i do not know|i wonder|not sure|not bad|dont worry") || tellsWhatNeverHappens(said) {
		return false
	}
	if has(said, "prefer that .|prefer this .|prefer it .|prefer that one .|prefer this one .") { // it agrees with what was offered
		return false
	}
	if rest, isPolite := strings.CutPrefix(said, " . please"); isPolite {
		said = " ." + rest
	}
	return opensWith(said, "dont|do not|never|always|avoid|keep|only|leave|stick|prefer|actually|no new|no need|stop using|we use|we dont|we do not|important|instead") && !opensWith(said, "keep going") ||
		has(said, "must|mustnt|, dont|but dont|and dont|please dont|, do not|but do not|and do not|please do not|, no need|, never|and never|but never|should never|we never|"+
			", always|and always|should always|we always|instead|rather than|, not|only use|use only|make sure|should not|shouldnt|cant use|cannot use|"+
			", avoid|and avoid|but keep|unchanged|from now on|not allowed|i prefer|id prefer|we prefer|without changing|without touching|without adding|remember to|remember that|i meant|i told you")
}

// tellsWhatNeverHappens tells "but never locally" from "but never push".
func tellsWhatNeverHappens(said string) bool {
	_, rest, _ := strings.Cut(said, " never ")
	next, _, _ := strings.Cut(rest, " ")
	return isIn(" on at here there has had does did was been seen ", next) || next != "apply" && strings.HasSuffix(next, "ly")
}

// Directs reports whether a sentence tells the agent something, or asks it for something. One that
// only asks for information does not, nor does a guess at how things are.
func Directs(sentence string) bool {
	said := plain(sentence)
	if has(said, "can you|can we|could you|could we|cant we|cant you|why dont you|why not|shouldnt|lets|instead|please") {
		return true
	}
	isGuess := has(said, "i guess|i suppose|i think|i suspect|i reckon|looks like|seems like") &&
		!has(said, "you|we|youre|should|need|needs|want|must|rather|better|wrong|not|dont|too")
	return !isGuess && !isQuestion(sentence)
}

// Amends reports whether the user opens by taking back something of their own.
func Amends(text string) bool {
	return opensWith(plain(text), "sorry|oops|whoops|actually|wait|i mean|i meant|on second thought|correction")
}
