package aider

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/calls"
	"lore/internal/transcript/emit"
)

// Aider has no tools. A model writes its edits into its reply, under the name of the file, and Aider
// then says which files it changed.

// edits are what a reply asks for, with each path as the model wrote it.
type edits []transcript.FileTouch

func editsIn(reply string, areWholeFiles bool) edits {
	switch {
	case strings.Contains(reply, "*** Begin Patch"):
		return calls.Patch(reply)
	case areWholeFiles:
		return wholeFilesIn(reply)
	}
	return blocksIn(reply)
}

func isFence(line string) bool { return strings.HasPrefix(line, "```") }

// nameIn returns the file that a line names, without the markdown around it, or "".
func nameIn(line string) string {
	name := strings.Trim(strings.TrimSpace(line), "#*`: ")
	if isFence(line) || strings.ContainsAny(name, "<>=") || strings.Count(name, " ") > 2 {
		return ""
	}
	return name
}

// blocksIn reads the blocks that search and replace. The name is above a block's fence, or just
// within it. A block that follows another may have none.
func blocksIn(reply string) (found edits) {
	var name string
	var block strings.Builder
	for line := range strings.Lines(reply) {
		if block.Len() == 0 && !calls.OpensSearch(line) {
			name = cmp.Or(nameIn(line), name)
			continue
		}
		block.WriteString(line)
		if calls.ClosesReplace(line) {
			found = append(found, transcript.FileTouch{Path: name, Action: transcript.Edit, Changes: calls.SearchReplace(block.String())})
			block.Reset()
		}
	}
	return found
}

// wholeFilesIn reads each fenced text as all of the file that is named above it.
func wholeFilesIn(reply string) (found edits) {
	var name, fence string
	var content strings.Builder
	for line := range strings.Lines(reply) {
		switch {
		case fence == "" && isFence(line):
			fence = line[:len(line)-len(strings.TrimLeft(line, "`"))]
		case fence == "":
			name = nameIn(line)
		case strings.TrimSpace(line) == fence:
			found = append(found, transcript.FileTouch{Path: name, Action: transcript.Write, Changes: []transcript.Change{{After: content.String()}}})
			name, fence = "", ""
			content.Reset()
		default:
			content.WriteString(line)
		}
	}
	return found
}

// applied returns the call for a file that Aider says it changed. Like Aider, it takes a name that
// lacks its folders if no block has the whole path.
func (e edits) applied(file string) transcript.Message {
	file = strings.ReplaceAll(file, `\`, "/")
	name := file
	if !slices.ContainsFunc(e, func(touch transcript.FileTouch) bool { return touch.Path == file }) {
		name = path.Base(file)
	}
	action, changes := transcript.Edit, []transcript.Change{}
	for _, touch := range e {
		if touch.Path == name {
			action, changes = touch.Action, append(changes, touch.Changes...)
		}
	}
	m := emit.Call("", "edit")
	m.Call.Outcome = transcript.Succeeded
	emit.Touch(&m, action, file, changes...)
	return m
}
