package redact

import (
	"iter"
	"strings"
)

// pieces yields the words and numbers of a name: parse, HTTP, 2 and Body for parseHTTP2_Body.
func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); {
			end := pieceEnd(text, start)
			if end == start {
				start++
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

func pieceEnd(text string, start int) int {
	if isDigit(text[start]) {
		return runEnd(text, start, isDigit)
	}
	capitalsEnd := runEnd(text, start, isUpper)
	switch {
	case capitalsEnd-start <= 1:
		return runEnd(text, capitalsEnd, isLower)
	case isLower(byteAt(text, capitalsEnd)):
		return capitalsEnd - 1 // the last capital starts the next word
	}
	return capitalsEnd
}

func lastPiece(text string) (last string) {
	for piece := range pieces(text) {
		last = piece
	}
	return last
}

// isPronounceable reports whether a piece could be a word.
func isPronounceable(piece string) bool {
	const mostConsonants = 4
	vowels, consonants := 0, 0
	for i := range len(piece) {
		if isOneOf(piece[i]|0x20, "aeiouy") {
			vowels++
			consonants = 0
		} else {
			consonants++
		}
		if consonants > mostConsonants {
			return false
		}
	}
	return len(piece) >= 3 && vowels*7 >= len(piece)
}

// isWords reports whether most of a name is words.
func isWords(name string) bool {
	inWords := 0
	for piece := range pieces(name) {
		if isPronounceable(piece) {
			inWords += len(piece)
		}
	}
	return inWords*2 > len(name)
}

// looksRandom reports whether a machine seems to have drawn value: it keeps changing between
// capitals, small letters and digits, and little of it is words. Entropy cannot tell that, since
// a long name in camel case has as much as a short key.
func looksRandom(value string) bool {
	const leastChanges, longestWord = 3, 20
	if strings.Contains(value, " ") || !hasLetter(value) {
		return false
	}
	size, inWords, changes := 0, 0, 0
	for start := 0; start < len(value); {
		end := pieceEnd(value, start)
		if end == start {
			if isOneOf(value[start], "!#+%^~") {
				changes++
			}
			start++
			continue
		}
		piece := value[start:end]
		size += len(piece)
		switch {
		case isPronounceable(piece) && !all(piece, isHex):
			inWords += len(piece)
		case len(piece) > longestWord:
			changes += leastChanges
		}
		if isAlnum(byteAt(value, start-1)) {
			changes++
		}
		start = end
	}
	if changes*3 >= size && changes >= 2*leastChanges {
		return true // the pieces are too short for the words among them to be more than chance
	}
	isOneCase := size == len(value) && size >= shortestKey && (isCapitals(value) || value == strings.ToLower(value))
	return changes >= leastChanges && (inWords*10 < size*6 || isOneCase)
}
