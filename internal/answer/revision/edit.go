package revision

import (
	"slices"
	"strings"

	"lore/internal/transcript"
)

func withLF(text string) string   { return strings.ReplaceAll(text, "\r\n", "\n") }
func withCRLF(text string) string { return strings.ReplaceAll(withLF(text), "\n", "\r\n") }

// isCRLF goes by most of the lines, as clients do.
func isCRLF(text string) bool { return 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") }

// edit makes all of a call's changes, or reports that one of them has no exact place.
func edit(text string, t *transcript.FileTouch) (_ string, ok bool) {
	if len(t.Changes) == 0 {
		return "", false
	}
	wasCRLF := isCRLF(text)
	if t.HidesCRLF {
		text = withLF(text)
	} else if wasCRLF && slices.ContainsFunc(t.Changes, func(c transcript.Change) bool { return c.After != withCRLF(c.After) }) {
		return "", false // some clients convert the new lines, and some do not
	}
	if first := t.Changes[0].Match; first != transcript.Once && first != transcript.Everywhere {
		return patch(text, t.Changes)
	}
	for _, c := range t.Changes {
		if text, ok = replace(text, c); !ok {
			return "", false
		}
	}
	if t.HidesCRLF && wasCRLF {
		text = withCRLF(text)
	}
	return text, true
}

func replace(text string, c transcript.Change) (string, bool) {
	if c.Before == "" {
		return c.After, text == ""
	}
	if n := strings.Count(text, c.Before); n == 0 || n > 1 && c.Match == transcript.Once {
		return "", false
	}
	if c.TakesLineEnd && strings.Contains(text, c.Before+"\n") {
		c.Before += "\n"
	}
	return strings.ReplaceAll(text, c.Before, c.After), true
}

// patch makes changes of whole lines. Like the tools that take patches, it ends the last line.
func patch(text string, changes []transcript.Change) (string, bool) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines := slices.Collect(strings.Lines(text))
	var patched, appended strings.Builder
	done := 0
	for _, c := range changes {
		old := slices.Collect(strings.Lines(c.Before))
		if len(old) == 0 && c.Match != transcript.NumberedLines {
			appended.WriteString(c.After)
			continue
		}
		at := locate(lines, done, old, c.Placement)
		if at < 0 && strings.HasSuffix(c.Before, "\n\n") && strings.HasSuffix(c.After, "\n\n") { // an empty line may only end the hunk
			old, c.After = old[:len(old)-1], c.After[:len(c.After)-1]
			at = locate(lines, done, old, c.Placement)
		}
		if at < done || at+len(old) > len(lines) || !slices.Equal(lines[at:at+len(old)], old) {
			return "", false
		}
		patched.WriteString(strings.Join(lines[done:at], "") + c.After)
		done = at + len(old)
	}
	return patched.String() + strings.Join(lines[done:], "") + appended.String(), true
}

// locate returns where the old lines should be, or -1.
func locate(lines []string, from int, old []string, place transcript.Placement) int {
	switch place.Match {
	case transcript.LastLines:
		return len(lines) - len(old)
	case transcript.NumberedLines:
		return place.Line - min(1, len(old))
	}
	for past := range strings.Lines(place.Past) {
		i := slices.Index(lines[from:], past)
		if i < 0 { // a heading need not have its line's indent
			i = slices.IndexFunc(lines[from:], func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(past) })
		}
		if i < 0 {
			return -1
		}
		from += i + 1
	}
	for at := from; at+len(old) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(old)], old) {
			return at
		}
	}
	return -1
}
