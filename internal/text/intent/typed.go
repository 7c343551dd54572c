package intent

import (
	"slices"
	"strings"
	"unicode"
)

// A message is often part typed and part pasted, and no client marks which. This file tells them
// apart by their shape, so it works in any language.

// start is how many bytes of a message are read.
const start = 2000

var sentenceBreaks = strings.NewReplacer(
	"e.g. ", "e.g. ", "i.e. ", "i.e. ", ". ", ".\n", "! ", "!\n", "? ", "?\n", "。", "。\n", "！", "！\n", "？", "？\n")

// Sentences returns those of a message's start that are prose: no code, quotation, log or
// terminal output.
func Sentences(text string) (sentences []string) {
	for _, line := range proseLines(text) {
		sentences = append(sentences, splitSentences(line)...)
	}
	return sentences
}

// Typed returns the sentences that a message's writer seems to have typed. Unlike [Sentences] it
// leaves out prose from elsewhere, such as a plan, a report or a reviewer's comment.
func Typed(text string) (sentences []string) {
	lines := proseLines(text)
	for i, line := range lines {
		if isFormatted(line) || isFinding(line) || isWrittenUp(line) || isFromClient(line) {
			break
		}
		if typed, isCut := beforeOutput(line); isCut {
			return append(sentences, splitSentences(typed)...)
		}
		sentences = append(sentences, splitSentences(line)...)
		if i+1 < len(lines) && introducesPaste(line, lines[i+1]) {
			break
		}
	}
	return sentences
}

func splitSentences(line string) (sentences []string) {
	label := ""
	for sentence := range strings.Lines(sentenceBreaks.Replace(line)) {
		sentence = strings.TrimSpace(strings.ToValidUTF8(sentence, ""))
		switch {
		case sentence == "":
		case label == "" && len(sentences) == 0 && isLabel(strings.TrimSuffix(sentence, ".")) && strings.HasPrefix(line, sentence+" "):
			label = sentence + " " // the "1." of a list ends no sentence
		case label != "" && strings.HasPrefix(line, label+sentence):
			sentences, label = append(sentences, label+sentence), ""
		default:
			sentences, label = append(sentences, sentence), ""
		}
	}
	if label != "" {
		return []string{strings.TrimSpace(label)}
	}
	return sentences
}

func proseLines(text string) (lines []string) {
	isFenced, isOutput := false, false
	for line := range strings.Lines(text[:min(len(text), start)]) {
		line = strings.TrimRight(line, " \t\r\n")
		if fence := fenceIn(line); fence >= 0 {
			if before := strings.TrimSpace(line[:fence]); !isFenced && before != "" {
				lines = append(lines, before)
			}
			isFenced = !isFenced
			continue
		}
		// Output goes on to the next blank line.
		isOutput = line != "" && (isOutput || beginsOutput(line))
		if line != "" && !isFenced && !isOutput && !isSetOff(line) && !isMostlySymbols(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// fenceIn returns where a line opens or closes a block of quoted text, or -1.
func fenceIn(line string) int {
	for _, fence := range []string{"```", `"""`} {
		if strings.Count(line, fence)%2 == 1 {
			return strings.Index(line, fence)
		}
	}
	return -1
}

// isSetOff reports whether a line is indented, quoted, or part of a table or a diff.
func isSetOff(line string) bool {
	return strings.ContainsAny(line[:1], "\t>|+") || hasAnyPrefix(line, "  ", "```", "---", "===")
}

func beginsOutput(line string) bool {
	if hasAnyPrefix(line, "$ ", "% ", "⏺", "●", "⎿", "{\"", "panic: ", "--- FAIL", "diff --git", "@@ ", "time=") || beginsWithDate(line) {
		return true
	}
	return slices.ContainsFunc([]string{"Error: ", "error: ", "fatal: ", "Exception: ", "Traceback ("}, func(mark string) bool {
		const longestName = 3 // in words; after more, somebody is telling of the error
		before, _, found := strings.Cut(line, mark)
		return found && len(strings.Fields(before)) < longestName
	})
}

func beginsWithDate(line string) bool {
	shape := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return r
	}, strings.TrimPrefix(line[:min(len(line), 12)], "["))
	return hasAnyPrefix(shape, "0000-00-00", "0000/00/00", "00:00:00")
}

// isMostlySymbols reports whether a line has too few plain words to be a sentence.
func isMostlySymbols(line string) bool {
	const leastFields = 5
	fields := strings.Fields(line)
	odd := 0
	for _, field := range fields {
		inner := strings.Trim(field, `.,:;!?()'"`)
		if !isURL(inner) && !strings.HasPrefix(inner, "`") && strings.ContainsAny(inner, `={}[]|\:"(`) {
			odd++
		}
	}
	return len(fields) >= leastFields && odd*2 > len(fields)
}

// isFormatted reports whether a line has the markdown that programs write and few people type.
func isFormatted(line string) bool {
	_, isHeading := headingOf(line)
	item := withoutBullet(line)
	return isHeading || strings.HasPrefix(item, "**")
}

// isFinding reports whether a line opens with a severity, as a review's findings do.
func isFinding(line string) bool {
	line = withoutBullet(strings.TrimLeft(line, "*"))
	line = strings.ToLower(line[:min(len(line), 20)])
	return slices.ContainsFunc([]string{"critical", "high", "medium", "low", "nit", "p0", "p1", "p2", "p3"}, func(level string) bool {
		return strings.Contains(line, level) && hasAnyPrefix(line, level+":", level+" severity", "("+level+")", "["+level+"]")
	})
}

// beforeOutput returns the part of a line that comes before output which was pasted into it.
func beforeOutput(line string) (typed string, isCut bool) {
	typed = line
	for _, mark := range []string{`{"`, "⎿", "⏺", "\t"} {
		typed, _, _ = strings.Cut(typed, mark)
	}
	return typed, len(typed) < len(line)
}

// isWrittenUp reports whether a paragraph reads as a reviewer's comment or a report: long, in
// finished sentences, about code, and from nobody to nobody.
func isWrittenUp(line string) bool {
	const long = 240
	line = withoutBullet(line)
	first, _, _ := strings.Cut(line, " ")
	if len(line) < long || unicode.IsLower([]rune(line)[0]) && !isIdentifier(first) {
		return false
	}
	return !has(plain(line), "i|im|id|ive|me|my|we|our|us|lets|you|your|please") && slices.ContainsFunc(strings.Fields(line), isIdentifier)
}

// introducesPaste reports whether a line such as "got this review:" comes before somebody else's text.
func introducesPaste(line, next string) bool {
	const long = 160
	return strings.HasSuffix(line, ":") && len(next) >= long
}

// isIdentifier reports whether a word is a name from code: in backticks, camelCase or snake_case.
func isIdentifier(field string) bool {
	previous := ' '
	for _, r := range field {
		if r == '`' || r == '_' || unicode.IsUpper(r) && unicode.IsLower(previous) {
			return true
		}
		previous = r
	}
	return false
}

func isURL(field string) bool { return hasAnyPrefix(field, "https://", "http://") }

func isQuestion(sentence string) bool {
	end := strings.TrimRightFunc(sentence, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(questionMarks, r)
	})
	return strings.TrimRight(end, questionMarks) != end
}

const questionMarks = "?？؟"

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
