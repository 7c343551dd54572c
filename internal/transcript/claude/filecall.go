package claude

import (
	"slices"
	"strings"
	"unicode/utf8"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
)

// ReadFileCall implements [transcript.CallReader].
func (*Agent) ReadFileCall(uid, callID string, callLine, resultLine []byte) []transcript.FileTouch {
	var call, result record
	use := findBlock(&call, callLine, "tool_use", callID)
	if use == nil || call.uid() != "" && call.uid() != uid {
		return nil
	}
	var reported []byte
	if resultLine != nil {
		if b := findBlock(&result, resultLine, "tool_result", callID); b == nil || b.isError {
			return nil
		}
		if !result.hasOtherResult(callID) {
			reported = rawField(resultLine, "toolUseResult")
		}
	}
	var m transcript.Message
	describeCall(&m, use)
	if m.Files == nil {
		return nil
	}
	touch := &m.Files[0]
	touch.HidesCRLF = true
	if use.name.Is("Edit") || use.name.Is("MultiEdit") {
		touch.Changes = scanEdits(use.input)
	}
	if !strings.HasPrefix(string(use.name), "Notebook") {
		scanReport(reported, touch)
	}
	// An edit of nothing makes the file.
	if touch.Action == transcript.Edit && !use.name.Is("NotebookEdit") && len(touch.Changes) > 0 && touch.Changes[0].Before == "" && touch.Old.Text == "" {
		touch.Old, touch.Creates, touch.HidesCRLF = transcript.Copy{}, true, false
	} else if touch.Old.Text == "" && touch.Action == transcript.Edit {
		touch.Old.Known = false // left out, since an empty file has nothing to replace
	}
	return m.Files
}

func findBlock(rec *record, line []byte, kind, id string) *block {
	if rec.scan(line) != nil {
		return nil
	}
	if i := slices.IndexFunc(rec.message.blocks, func(b block) bool { return b.kind.Is(kind) && b.id.String() == id }); i >= 0 {
		return &rec.message.blocks[i]
	}
	return nil
}

// scanEdits reads an edit or a list of them, from a call's input or from its report.
func scanEdits(object []byte) (changes []transcript.Change) {
	var before, after text
	all, s := false, jsonscan.New(object)
	for key := range s.Fields() {
		switch string(key) {
		case "old_string", "oldString":
			before = s.Text()
		case "new_string", "newString":
			after = s.Text()
		case "replace_all", "replaceAll":
			all = strings.Trim(string(s.Raw()), `"`) == "true"
		case "edits":
			for range s.Items() {
				changes = append(changes, scanEdits(s.Raw())...)
			}
		}
	}
	if len(before)+len(after) > 0 {
		c := transcript.Replacement(before.String(), after.String(), all)
		c.TakesLineEnd = c.After == "" && !strings.HasSuffix(c.Before, "\n")
		changes = append(changes, c)
	}
	return changes
}

// scanReport reads a toolUseResult. Its texts come before the call's, since the client or the user
// may have changed those.
func scanReport(report []byte, touch *transcript.FileTouch) {
	s := jsonscan.New(report)
	for key := range s.Fields() {
		switch string(key) {
		case "type":
			touch.Creates = s.Text().Is("create")
		case "originalFile", "originalFileContents":
			touch.Old = scanCopy(s)
		case "content":
			if touch.Action == transcript.Write {
				touch.New = scanCopy(s)
			}
		case "staleRecovered":
			touch.WasStale = s.Bool()
		case "structuredPatch":
			touch.Hunks = scanHunks(s.Raw())
		case "file":
			scanFileRead(s, touch)
		}
	}
	if touch.Creates {
		touch.Old = transcript.Copy{}
	}
	if touch.Action == transcript.Edit {
		if made := scanEdits(report); len(made) == len(touch.Changes) {
			for i := range made {
				made[i].Match = max(made[i].Match, touch.Changes[i].Match)
			}
			touch.Changes = made
		}
	}
}

func scanCopy(s *jsonscan.Scanner) transcript.Copy {
	isString := s.Peek() == '"'
	return transcript.Copy{Text: s.Text().String(), Known: isString}
}

func scanHunks(patch []byte) (hunks []transcript.Hunk) {
	if patch == nil {
		return nil
	}
	s := jsonscan.New(patch)
	for range s.Items() {
		hunks = append(hunks, scanHunk(s))
	}
	return hunks
}

func scanHunk(s *jsonscan.Scanner) (h transcript.Hunk) {
	for key := range s.Fields() {
		switch string(key) {
		case "oldStart":
			h.OldStart = int(s.Count())
		case "newStart":
			h.NewStart = int(s.Count())
		case "lines":
			for range s.Items() {
				if line := s.Text().String(); line != "" {
					h.Lines = append(h.Lines, line)
				}
			}
		}
	}
	return h
}

// scanFileRead takes a file that was read whole as a copy of it, and a part of one as a hunk.
func scanFileRead(s *jsonscan.Scanner, touch *transcript.FileTouch) {
	var content transcript.Copy
	start, total := 0, 0
	for key := range s.Fields() {
		switch string(key) {
		case "content":
			content = scanCopy(s)
		case "startLine":
			start = int(s.Count())
		case "totalLines":
			total = int(s.Count())
		}
	}
	lines := strings.Split(content.Text, "\n")
	const longestLine = 2000 // some releases cut there
	if content.Text == "" || slices.ContainsFunc(lines, func(line string) bool {
		return len(line) >= longestLine && (utf8.RuneCountInString(line) == longestLine || strings.HasSuffix(line, "[truncated]"))
	}) {
		return
	}
	touch.Lines = total
	if start <= 1 && len(lines) == total {
		touch.Old = content
		return
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	touch.Hunks = []transcript.Hunk{{OldStart: max(1, start), NewStart: max(1, start), Lines: lines}}
}
