// Package failure owns what makes two errors the same error: the line of an output that
// tells the most, and its words without the paths, numbers and hashes that change from
// one run to the next.
package failure

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// NeverRan reports whether an output says that there was no such command to run, or that the
// shell could not parse the line that an agent gave it to evaluate.
func NeverRan(output string) bool {
	zshRefused := strings.Contains(output, "(eval):") && strings.Contains(output, ": parse error")
	bashRefused := strings.Contains(output, "eval: line ") && strings.Contains(output, ": syntax error")
	if zshRefused || bashRefused {
		return true
	}
	return slices.ContainsFunc([]string{"Exit code 127", "command not found", "Missing script", "No rule to make target", "is not recognized as"},
		func(mark string) bool { return strings.Contains(output, mark) })
}

// Signature is equal for two outputs whose errors have the same words. It is never 0.
func Signature(output string) uint64 { return Find(output).Signature() }

// A signature's lowest bits are its error's grade, so that reports know that without reading the text.
const gradeBits = 4

// Signature is the function of that name for one error.
func (e Error) Signature() uint64 {
	hash := xxhash.Sum64String(strings.Join(Words(e.Headline), " ")) | 1
	return hash<<gradeBits | uint64(e.Grade)
}

// GradeIn returns the grade of the error that has a signature.
func GradeIn(signature uint64) Grade { return Grade(signature & (1<<gradeBits - 1)) }

// Words returns the words of an error that stay the same when it happens again.
func Words(text string) (words []string) {
	if shellName.Fits(text) {
		text = text[len(shellName.pattern().FindString(text)):]
	}
	for chunk := range strings.FieldsFuncSeq(text, isBreak) {
		if chunk != "//" {
			chunk = strings.TrimPrefix(chunk, "//") // a comment, and no path
		}
		isPackage := len(words) > 0 && !strings.ContainsAny(chunk[:1], "./~") && slices.Contains([]string{"module", "package", "resolve", "import"}, words[len(words)-1])
		if isPath(chunk) && !isPackage || isUUID(chunk) {
			continue
		}
		for word := range strings.FieldsFuncSeq(chunk, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			word = steadyPart(word)
			if word != "" {
				words = append(words, strings.ToLower(word))
			}
		}
	}
	return words
}

// shellName is how each shell begins an error of its own.
var shellName = NewForm(":", `^(\(eval\)|(/usr)?(/bin/)?(ba|z|da)?sh):( ?(line )?\d+:)?`)

func isBreak(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`()[]{}<>,;=", r) }

// FilesAbout returns the base names of the files that an error is about, as against where it arose.
func FilesAbout(headline string) (names []string) {
	for chunk := range strings.FieldsFuncSeq(headline, isBreak) {
		if chunk = strings.TrimRight(chunk, ".:"); isPath(chunk) && !strings.Contains(chunk, ":") {
			names = append(names, path.Base(chunk))
		}
	}
	return names
}

const fileTypes = " c cc cfg conf cpp cs css csv dart db ex exs go h hpp html ini java js json jsx kt lock log lua md mjs php py rb rs scss sh sql svelte swift tmp toml ts tsx txt vue xml yaml yml "

func isPath(chunk string) bool {
	if strings.ContainsAny(chunk, `/\`) {
		return true
	}
	name, _, _ := strings.Cut(strings.TrimRight(chunk, "."), ":")
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && strings.Contains(fileTypes, " "+name[dot+1:]+" ")
}

func isUUID(chunk string) bool {
	chunk = strings.TrimRight(chunk, ".:")
	return len(chunk) == 36 && strings.Count(chunk, "-") == 4 && isHex(strings.ReplaceAll(chunk, "-", ""))
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF") == "" }

// steadyPart drops a number or a hash, and the counter that ends a name such as worker3.
// A code such as TS2345 names the error, and stays.
func steadyPart(word string) string {
	const digits, shortestHash = "0123456789", 7
	name := strings.TrimRight(word, digits)
	switch hasDigit := strings.ContainsAny(word, digits); {
	case len(word) >= shortestHash && isHex(word), strings.ContainsAny(name, digits):
		return ""
	case hasDigit && name != "" && name == strings.ToUpper(name):
		return word
	}
	return name
}
