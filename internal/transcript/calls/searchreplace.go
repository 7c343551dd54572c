package calls

import (
	"strings"

	"lore/internal/transcript"
)

// OpensSearch reports whether a line begins a block that [SearchReplace] reads.
func OpensSearch(line string) bool { return isMarker(line, "<-", " SEARCH") }

// ClosesReplace reports whether a line ends such a block.
func ClosesReplace(line string) bool { return isMarker(line, ">+", " REPLACE") }

// isMarker allows for models that miscount the characters.
func isMarker(line, characters, word string) bool {
	const fewest = 3
	run, hasWord := strings.CutSuffix(strings.TrimRight(line, "> \r\n"), word)
	return hasWord && len(run) >= fewest && strings.Trim(run, characters) == ""
}

// SearchReplace reads the blocks in which Aider, Cline and Cline's forks have a model write its edits:
//
//	<<<<<<< SEARCH
//	the lines as they are
//	=======
//	the lines as they should be
//	>>>>>>> REPLACE
func SearchReplace(text string) (changes []transcript.Change) {
	var before, after strings.Builder
	var side *strings.Builder
	for line := range strings.Lines(text) {
		switch {
		case OpensSearch(line):
			before.Reset()
			after.Reset()
			side = &before
		case side == nil:
		case side == &before && before.Len() == 0 && isHint(line):
		case side == &before && isMarker(line, "=", ""):
			side = &after
		case ClosesReplace(line):
			changes = append(changes, transcript.Change{Before: before.String(), After: after.String()})
			side = nil
		default:
			side.WriteString(line)
		}
	}
	return changes
}

// isHint knows the lines in which Roo Code says where to look.
func isHint(line string) bool {
	return strings.HasPrefix(line, ":start_line:") || strings.HasPrefix(line, ":end_line:") || strings.TrimSpace(line) == "-------"
}
