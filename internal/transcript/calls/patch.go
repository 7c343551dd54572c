package calls

import (
	"strings"

	"lore/internal/transcript"
)

// Patch reads the apply_patch format of OpenAI's models: a touch for each file, with a change for
// each hunk. A deleted file is an edit with no change, and a moved one is both of its paths.
func Patch(text string) (touches []transcript.FileTouch) {
	var before, after strings.Builder
	endHunk := func() {
		if last := len(touches) - 1; last >= 0 && before.String() != after.String() {
			touches[last].Changes = append(touches[last].Changes, transcript.Change{Before: before.String(), After: after.String()})
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(text) {
		header, isHeader := strings.CutPrefix(line, "*** ")
		if isHeader || strings.HasPrefix(line, "@@") {
			endHunk()
		}
		switch verb, path, _ := strings.Cut(strings.TrimSpace(header), ": "); {
		case isHeader && verb == "Add File":
			touches = append(touches, transcript.FileTouch{Path: path, Action: transcript.Write})
		case isHeader && (verb == "Update File" || verb == "Delete File" || verb == "Move to"):
			touches = append(touches, transcript.FileTouch{Path: path, Action: transcript.Edit})
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == '+':
			after.WriteString(line[1:])
		case line[0] == ' ':
			before.WriteString(line[1:])
			after.WriteString(line[1:])
		}
	}
	endHunk()
	return touches
}

// Paths gives the text of a call that changes files: their paths, on one line.
func Paths(touches []transcript.FileTouch) string {
	paths := make([]string, len(touches))
	for i, touch := range touches {
		paths[i] = touch.Path
	}
	return strings.Join(paths, ", ")
}
