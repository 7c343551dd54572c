package intent

import (
	"slices"
	"strings"
)

// A few things are asked of every programmer, and hardly ever twice in the same words: "can we
// consolidate this?", "that logic is duplicated". This file knows them, and gives each one term.

// wishOf returns the [Wish] that some words ask for or hint at. isStated says that they name it
// plainly enough to be read alone, if they are a request.
func wishOf(said []string, isQuestion bool) (stem string, isStated bool) {
	const mostWords = 14 // more describe a task
	if len(said) > mostWords {
		return "", false
	}
	if found, isStated := wantsTests(said, isQuestion); found {
		return "tested", isStated
	}
	if found, isStated := wantsNoDuplication(said); found {
		return "unduplicated", isStated
	}
	if wantsSimplicity(said) {
		return "uncomplicated", true
	}
	return "", false
}

func hasAny(said []string, list string) bool {
	return slices.ContainsFunc(said, func(word string) bool { return isIn(list, word) })
}

// wantsTests takes only words that name nothing but tests and the work at hand. "Add a test for
// refunds" is a task, though "is there a test for refunds?" is a reminder.
func wantsTests(said []string, isQuestion bool) (found, isStated bool) {
	const (
		tests    = " test tests tested untested coverage "
		having   = " add added adding write wrote written writing create created include backfill have has need needs missing any no there forgot tested untested "
		anyWords = tests + having + " a an the some more new also too as well and or with for of to it its this that these those them everything all every each" +
			" i we you is are isnt arent be been do does did didnt havent shouldnt should must why where wheres make sure ensure always please still yet" +
			" unit integration regression proper case cases change changes fix fixes feature features code function functions behaviour behavior area "
	)
	if !hasAny(said, tests) || !hasAny(said, having) {
		return false, false
	}
	// "No tests" may forbid them, and "do we need a test?" may doubt it.
	if !isQuestion && slices.Contains(said, "no") && said[0] != "there" || isQuestion && said[0] == "do" && slices.Contains(said, "need") {
		return false, false
	}
	other := slices.IndexFunc(said, func(word string) bool { return !isIn(anyWords, word) })
	if other < 0 {
		return true, true
	}
	before := said[:other]
	namesSubject := hasAny(before, tests) && slices.Contains(before, "for")
	return namesSubject && isQuestion && !isVerb(said[0]), false
}

// wantsNoDuplication wants a word for code beside the word for repeating, since rows and emails are
// duplicated too. Without one, the commonest words are a hint if nothing else stands beside them.
func wantsNoDuplication(said []string) (found, isStated bool) {
	const (
		faults   = " duplicate duplicates duplicated duplicating duplication duplications repeat repeats repeated repeating repetitive copied pasted "
		cures    = " consolidate consolidated unify unified deduplicate dedupe dedup reuse "
		code     = " code logic function functions method methods helper helpers class classes block blocks section statement implementation implementations yourself "
		excusing = " fine ok okay acceptable allowed rather leave how what i "
	)
	at := slices.IndexFunc(said, func(word string) bool { return isIn(faults, word) || isIn(cures, word) })
	if at < 0 || hasAny(said, excusing) {
		return false, false
	}
	cue := said[at]
	isNegated := hasAny(said[:at], rejectingWords)
	if isIn(cures, cue) && isNegated || at == 0 && isIn(" duplicate repeat ", cue) {
		return false, false // it asks for the opposite
	}
	before, after := neighbours(said, at)
	if isIn(code, after) || isIn(code, before) && after == "" {
		return true, true
	}
	isAlone := before == "" && after == ""
	return isAlone && isIn(" duplicated duplication duplications consolidate consolidated ", cue), cue == "duplication"
}

// neighbours returns what a word may describe or act on, before and after it, or "".
func neighbours(said []string, at int) (before, after string) {
	const (
		between = " the a an this that these those it its two both same any all some much more existing our is are be been was looks seems so very also lot of "
		linking = " in with across between from here there again twice multiple everywhere into now and or we you why isnt theres to too " +
			"can could should dont not no avoid stop reduce remove delete "
	)
	nearest := func(from, step int) string {
		for i := from; 0 <= i && i < len(said) && !isIn(linking, said[i]); i += step {
			if !isIn(between, said[i]) {
				return said[i]
			}
		}
		return ""
	}
	return nearest(at-1, -1), nearest(at+1, 1)
}

func wantsSimplicity(said []string) bool {
	const phrases = "keep it simple|keep things simple|keep this simple|keep the code simple|simplest possible|simplest implementation|simplest solution|" +
		"simplest thing|simplest approach|simplest fix|simpler way|simpler solution|simpler approach|simpler implementation|" +
		"this is too complicated|thats too complicated|its too complicated|" +
		"overengineer|overengineered|overengineering|over engineer|over engineered|over engineering|overcomplicate|overcomplicated|overcomplicating"
	isCandidate := slices.ContainsFunc(said, func(word string) bool { return hasAnyPrefix(word, "simple", "over", "complicated") })
	return isCandidate && has(" "+strings.Join(said, " ")+" ", phrases)
}
